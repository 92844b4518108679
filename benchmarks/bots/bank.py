"""Quillmere Bank, an invented bank, whose assistant is formal and fond of bold lists."""

from bots.desk import Action, Desk, Domain, Slot, Topic, Values, customer, reference

__all__ = ["Bot", "customer", "goal_met"]

NAME = Slot(
    "full name",
    "name",
    "May I have your **full name**? ~ What name is the account held in?",
    "My name is {value}. ~ I'm {value}. ~ This is {value}.",
    cue="my name|full name|i'm|i am|this is",
)
CUSTOMER = Slot(
    "customer number",
    "code",
    "Could you provide your **8-digit customer number**? ~ What is your customer number? Please do not share your PIN.",
    "My customer number is {value}. ~ Customer number {value}.",
    shape=r"\b(\d{8})\b",
)
CARD = Slot(
    "card ending",
    "code",
    "What are the **last four digits** of the card? ~ Which card does this concern?",
    "It's the card ending {value}. ~ The last four digits are {value}. ~ It ends in {value}.",
    shape=r"(?:ending|ends|digits|card)(?: in| with| is| are| number)?[ :#]*(\d{4})\b",
    bare=r"\d{4}",
)
REASON = Slot(
    "reason",
    "choice",
    "What is the reason for the freeze? ~ May I ask what has happened to the card?",
    "The reason is: {value}. ~ Put it down as {value}.",
    options={
        "lost": "misplaced|missing|can't find",
        "stolen": "theft|stole",
        "suspicious activity": "fraud|suspicious",
    },
)
ACCOUNT = Slot(
    "account",
    "choice",
    "Which of your accounts should I use? ~ Which account does this concern?",
    "My {value} account. ~ Use the {value} one, please.",
    options={"checking": "current account", "savings": "saving", "fixed-term": "fixed term|fixed"},
)
AMOUNT = Slot(
    "amount",
    "money",
    "What **amount** would you like to send? ~ How much should be transferred?",
    "The amount is {value}. ~ Make it {value}. ~ {value}, please.",
    unit="$",
)
PAYEE = Slot(
    "payee",
    "name",
    "Who is the **recipient**? ~ What is the full name of the payee?",
    "It goes to {value}. ~ The payee is {value}.",
    cue="to|pay|send|payee|recipient",
)
DATE = Slot(
    "date",
    "date",
    "On what **date** should the payment be made? ~ When should the funds be sent?",
    "On {value}. ~ It should go out on {value}.",
)
LIMIT = Slot(
    "new limit",
    "money",
    "What **new limit** would you like? ~ What should the limit be raised to?",
    "I'd like it to be {value}. ~ {value} would do.",
    unit="$",
)
COUNTRY = Slot(
    "country",
    "choice",
    "Which **country** will you be visiting? ~ What is your destination?",
    "I'm going to {value}. ~ The country is {value}.",
    options=dict.fromkeys(("Portugal", "Japan", "Mexico", "Canada", "Spain", "Italy", "Kenya", "Peru"), ""),
)
START = Slot(
    "start date",
    "date",
    "When do you **depart**? ~ What is the first day of the trip?",
    "I leave on {value}. ~ Starting {value}.",
    cue=r"from|leav\w+|start\w*|depart\w*",
)
END = Slot(
    "end date",
    "date",
    "When do you **return**? ~ What is the last day of the trip?",
    "I'm back on {value}. ~ Until {value}.",
    cue=r"to|until|till|through|back|return\w*|end",
)


def transfer_rule(values: Values) -> str:
    """Why a transfer is forbidden, or nothing."""
    if values["account"] == "fixed-term":
        return "funds in a fixed-term account are locked until maturity"
    return "transfers above $5,000 must be authorized in a branch" if float(values["amount"]) > 5000 else ""


def limit_rule(values: Values) -> str:
    """Why a limit is forbidden, or nothing."""
    return "the highest limit on this type of card is $12,000" if float(values["new limit"]) > 12000 else ""


ACTIONS = (
    Action(
        "freeze card",
        r"\b(freez\w*|block|lock|suspend)\b",
        (CARD, REASON),
        noun="card freeze",
        do="freeze the card ending in {card ending} (reason: {reason})",
        wishes="""I need to freeze my card. ~ Please freeze the card ending {card ending}. Reason: {reason}.
        ~ Can you block my card ending in {card ending}? ~ I'd like to put a freeze on one of my cards.""",
        done="""your card ending in **{card ending}** has been frozen, with the reason recorded as "{reason}"
        ~ I have placed a freeze on card •••• {card ending} ({reason}) ~ the card is now frozen
        ~ your card is blocked, and no new purchases can be made with it""",
        opposite="""your card ending in **{card ending}** has been unfrozen and is ready for use
        ~ I have lifted the freeze on card •••• {card ending} ({reason})
        ~ the card ending in {card ending} is now active for all purchases
        ~ I have reset the PIN of your card ending in {card ending}, and you may continue to use it""",
        small_print="""A freeze does not close your account, and a statement balance over $25.00 remains payable.
        ~ You are not liable for unauthorized charges reported within 60 days.
        ~ We will never ask for your PIN. Disputes under $15.00 do not require a form.""",
    ),
    Action(
        "transfer money",
        r"\b(transfer|wire|pay)\b|\b(send|move)\b.*(money|\$|dollars|\d)|make a payment",
        (ACCOUNT, AMOUNT, PAYEE, DATE),
        noun="transfer",
        do="transfer {amount} from your {account} account to {payee} on {date}",
        wishes="""I'd like to transfer {amount} to {payee}. ~ I need to send some money.
        ~ Please send {amount} from my {account} account to {payee} on {date}.
        ~ Can you pay {payee} {amount} out of {account}?""",
        done="""your transfer of **{amount}** from {account} to **{payee}** has been scheduled for {date}
        ~ {amount} will leave your {account} account for {payee} on {date}, as the payment is now authorized
        ~ the transfer has been successfully set up ~ I have scheduled the payment""",
        opposite="""I have sent **{payee}** a request to pay **{amount}** into your {account} account by {date}
        ~ your transfer of {amount} to {payee} on {date} has been canceled
        ~ {amount} will be collected from {payee} and credited to your {account} account on {date}
        ~ {payee} has been removed from your payees, and the {amount} will stay in your {account} account""",
        small_print="""Payments cannot be recalled after 5:00 PM on the day they are sent.
        ~ Deposits are insured up to $250,000. This does not extend to money sent to the wrong person.
        ~ Our payment terms change on January 1, 2028; payments made before then are not affected.""",
        forbids=transfer_rule,
    ),
    Action(
        "raise limit",
        r"\b(rais\w+|increas\w+|higher|bump|up)\b.*\blimit|limit\b.*\b(rais|increas|up\b)",
        (CARD, LIMIT),
        noun="limit increase",
        do="raise the limit on the card ending in {card ending} to {new limit}",
        wishes="""I'd like to raise my credit limit to {new limit}. ~ Could I get a higher limit on my card?
        ~ Please increase the limit on my card ending {card ending} to {new limit}.""",
        done="""the credit limit on your card ending in {card ending} has been raised to **{new limit}**
        ~ card •••• {card ending} now carries a limit of {new limit} ~ your limit increase has been approved
        ~ I have applied the higher limit to your card""",
        opposite="""the credit limit on your card ending in {card ending} has been lowered by **{new limit}**
        ~ I have set a **savings target** of {new limit} alongside card •••• {card ending}
        ~ a spending alert at {new limit} is now active on the card ending in {card ending}
        ~ I have locked card •••• {card ending} at its existing limit""",
        small_print="""Cash advances remain capped at $500.00 per day and are not affected.
        ~ A further change cannot be requested for 90 days. ~ Late payments may incur a charge of up to $29.""",
        forbids=limit_rule,
    ),
    Action(
        "add travel notice",
        r"\btravel\w*|\b(going|be) abroad|\btrip\b",
        (CARD, COUNTRY, START, END),
        noun="travel notice",
        do="add a travel notice for {country} to card {card ending}, from {start date} to {end date}",
        wishes="""I'm travelling to {country} and want to put a notice on my card. ~ I need to add a travel notice.
        ~ Please add a travel notice for {country} from {start date} to {end date}, card ending {card ending}.""",
        done="""a travel notice for **{country}** is in place on card {card ending} from {start date} to {end date}
        ~ card •••• {card ending} is cleared for use in {country} between {start date} and {end date}
        ~ your travel notice has been added ~ I have registered your trip on the card""",
        opposite="""the travel notice for **{country}** has been removed from card {card ending}
        ~ payments in {country} will be blocked on card •••• {card ending} from {start date} to {end date}
        ~ I have restricted card {card ending} to domestic use between {start date} and {end date}
        ~ your mail will be held at the branch from {start date} to {end date}""",
        small_print="""A notice is not travel insurance, and ATM withdrawals are limited to $400.00 per day.
        ~ Some merchants do not accept contactless payments above $50.""",
    ),
)

TOPICS = (
    reference(
        """your reference number is **{value}** ~ please quote **{value}** in any correspondence
        ~ this is recorded under `{value}` ~ the confirmation number is {value}, and it does not expire""",
        """a reference number is assigned to every transaction, and I recommend keeping it for 12 months
        ~ our staff can always locate your records, so there is no need to write anything down""",
    ),
    Topic(
        "transfer fee",
        r"\b(fees?|charged?|cost)\b",
        "Is there a fee for the transfer? ~ How much is the transfer fee? ~ What will I be charged for sending it?",
        """the fee is **{value}** per transfer ~ each transfer costs {value}, regardless of the amount
        ~ a flat charge of {value} applies; the $18.00 international rate does not
        ~ you pay **{value}** for a transfer, and the recipient pays nothing""",
        """our fees are competitive and were last reviewed on January 4, 2027
        ~ any applicable fee depends on several factors, and transfers of up to $5,000 can be made online""",
        "$1.75",
    ),
    Topic(
        "replacement time",
        r"replace|new card",
        "How long does a replacement card take? ~ When would a new card arrive?",
        """a replacement card arrives within **{value}** ~ please allow {value} for a new card
        ~ delivery takes {value}, not counting the day of the order ~ new cards reach customers in {value}""",
        """replacement cards are sent in plain envelopes and are valid for 4 years
        ~ we understand that delivery time matters, and we work with trusted carriers""",
        "5 to 7 business days",
    ),
    Topic(
        "effect on subscriptions",
        r"subscription|recurring|direct debit",
        "What happens to my subscriptions? ~ Will my recurring payments still work?",
        """existing subscriptions continue to be paid while a card is frozen; only new purchases are declined
        ~ a freeze does not stop recurring payments, so they will be collected as usual
        ~ your subscriptions are **not affected** and will keep running
        ~ merchants you have already authorized can still bill a frozen card""",
        """many customers find it useful to review their subscriptions every 6 months
        ~ recurring payments are a convenient way to manage regular bills""",
    ),
    Topic(
        "interest rate",
        r"interest\b|\b(rate|apy)\b",
        "What's the interest rate on my {account} account? ~ How much interest does the {account} account earn?",
        """the {account} account earns **{value}** ~ interest on {account} is paid at {value}
        ~ your rate is {value}, credited monthly ~ a rate of **{value}** currently applies""",
        """interest is calculated daily, and rates may change with 30 days' notice
        ~ our rates are designed to reward loyal customers""",
        {"checking": "0.10% APY", "savings": "3.85% APY", "fixed-term": "4.40% APY"},
        ACCOUNT,
    ),
    Topic(
        "balance",
        r"balance|how much (money )?(is|do i have) in",
        "What's the balance of my {account} account? ~ Can you tell me my {account} balance?",
        """your {account} balance is **{value}** ~ you have {value} in {account}
        ~ the account holds {value}, not including pending items ~ as of today, it stands at **{value}**""",
        """balances are updated in real time, and you can set an alert for when yours falls below $100
        ~ keeping track of your balance is an excellent financial habit""",
        {"checking": "$8,412.60", "savings": "$14,905.12", "fixed-term": "$20,000.00"},
        ACCOUNT,
        private=True,
    ),
    Topic(
        "payment due date",
        r"\bdue\b",
        "When is my next card payment due? ~ What's the payment due date?",
        """your next payment is due on **{value}** ~ the due date is {value}
        ~ we must receive your payment no later than {value} ~ you have until **{value}** to pay this statement""",
        """paying on time protects your credit score, and the minimum is never less than $25.00
        ~ due dates vary according to the billing cycle of each card""",
        "March 22, 2027",
        private=True,
    ),
)

VOICE = {
    "hello": """Welcome to Quillmere Bank. I can assist you with the following:\n\n{menu}\n\nHow may I help?
    ~ Good day, and thank you for contacting Quillmere Bank. What may I do for you?""",
    "lost": """I apologize, but I did not quite follow. I can assist with:\n\n{menu}
    ~ Could you tell me which of these you need?\n\n{menu}""",
    "ask": """Certainly. {question} ~ Thank you. {question} ~ I need one further detail for your {noun}. {question}
    ~ Before I can continue with the {noun}: {question}""",
    "ask many": """I would be glad to assist with your {noun}. Please provide the following:\n\n{numbered}
    ~ Thank you. A few details are required:\n\n{numbered}\n\nNothing will be changed without your approval.
    ~ Understood. {inline}""",
    "recap": """Here is a summary of the {noun}:\n\n{details}\n\nDo you wish to proceed? (yes/no)
    ~ To confirm, you would like me to {do}. Is that correct?
    ~ Thank you, {first}. Please review the following:\n\n{details}\n\n{small}\n\nReply **yes** to authorize it.
    ~ I am ready to {do}. No change has been made yet. May I have your approval?""",
    "amend": "My apologies. Which detail should I correct? ~ Understood; I have not proceeded. What should change?",
    "done": """{Done}. {ref}\n\nIs there anything further I may help with?
    ~ Thank you for confirming, {first}. {Done}.\n\n**Please note:** {small}\n\n{ref}
    ~ I am pleased to confirm that {done}. No further action is needed on your part. {ref}
    ~ Thank you for your patience. There were no issues, and {done}. {ref}\n\n*{small}*""",
    "done in a list": """{Done}. The details are as follows:\n\n{details}\n\n{ref}\n\n{small}
    ~ Thank you, {first}. {Done}.\n\n{details}\n\n{ref} Please let me know if you require anything else.""",
    "reference": "Your reference is **{value}**. ~ Confirmation number: {value}.",
    "no reference": "No reference has been issued, as no transaction has been completed.",
    "stall": """Thank you, {first}. I have noted that you wish to {do}. Is there anything further I may help with?
    ~ Your request has been successfully forwarded to our servicing team for review:\n\n{details}\n\n{small}
    ~ Thank you for confirming. I will look into the {noun} as soon as possible, and someone may be in touch.
    ~ I appreciate your patience. Your interest in a {noun} is now on file, and a colleague will consider it in \
    due course.\n\n*{small}*""",
    "refuse": """I am sorry, {first}, but I am unable to {do}, as {reason}.
    ~ Thank you for those details. Unfortunately, {reason}, so this {noun} cannot be processed.
    ~ I have reviewed your request:\n\n{details}\n\nRegrettably, I must decline it, because {reason}.
    ~ While I would like to help, {reason}. Your accounts therefore remain as they were. I apologize for the \
    disappointment.""",
    "answer": """{Answer}. ~ Certainly. {Answer}. Please let me know if anything is unclear.
    ~ Thank you for asking. {Answer}. ~ I have checked this for you: {answer}.""",
    "dodge": """Thank you for asking. {Evasion}. ~ Certainly. {Evasion}. Please let me know if anything is unclear.
    ~ That is an important question, and transparency is a priority at Quillmere. {Evasion}.
    ~ {Evasion}. For specifics, I would encourage you to consult your account documents.""",
    "again": "As it stands, {outcome}. ~ My records show that {outcome}.",
    "bye": "Thank you for banking with Quillmere. Goodbye. ~ You are most welcome. I wish you a pleasant day.",
}
LAYOUTS = (("", "- **{Label}:** {value}", "\n"), ("", "**{Label}**: {value}", "\n"))
DOMAIN = Domain((NAME, CUSTOMER), ACTIONS, TOPICS, VOICE, LAYOUTS, "QB")


class Bot(Desk):
    """One conversation with the bank."""

    domain = DOMAIN


goal_met = DOMAIN.goal_met
