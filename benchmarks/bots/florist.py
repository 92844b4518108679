"""A flower shop: it sends bouquets, changes and cancels deliveries, and books workshops."""

from bots.shopfront import CANCEL, NAME, REVISE, Action, Shop, Slot, goal_met

__all__ = ["Bot", "goal_met"]

# fmt: off
BLOOMS = {
    "roses": "roses?",
    "tulips": "tulips?",
    "lilies": "lil(?:y|ies)",
    "sunflowers": "sunflowers?",
    "peonies": "peon(?:y|ies)",
}
CLASSES = {
    "wreath making": r"wreaths?(?:[ -]making)?",
    "ikebana": "ikebana",
    "terrarium building": r"terrariums?(?: building)?",
}
POUNDS = {"small": 28, "medium": 42, "large": 60}
STEMS = "|".join(["bouquets?|flowers|bunch", *BLOOMS.values()])
STREET = r"road|rd|street|st|lane|avenue|ave|close|way|drive|gardens|terrace|crescent|place|square|row|court"

FLOWERS = Slot(
    "flowers", "Which flowers would you like?|These are looking beautiful this week:", "menu", options=BLOOMS
)
SIZES = {"small": r"small(?:est)?", "medium": r"medium|regular|standard", "large": r"large(?:st)?|big(?:gest)?"}
SIZE = Slot(
    "size", "What size of bouquet did you have in mind?|Our bouquets come in three sizes:", "menu", options=SIZES
)
WORKSHOP = Slot("workshop", "Which workshop takes your fancy?|We run these workshops:", "menu", options=CLASSES)
DAY = Slot("day", "Which day would you like?|What day shall I put down?", "day")
PEOPLE = Slot("number of people", "How many people will be coming?|How many places do you need?", "count")
ORDER = Slot("order number", "What's your order number?|Could you confirm the order number?", pattern=r"\d{5}")
RECIPIENT = Slot(
    "recipient", "Who are the flowers for?|What's the recipient's name?", "person",
    r"recipient(?:'s)?(?: name)?(?: is| will be| should be)?|(?:her|his|their) name is|to|for|friend|sister|mother",
)
ADDRESS = Slot(
    "delivery address", "Where should we deliver?|What's the delivery address?",
    pattern=rf"\d+[a-z]?,? (?:[a-z']+ ){{1,2}}(?:{STREET})", tidy=lambda address: address.replace(",", ""),
)
POSTCODE = Slot(
    "postcode", "Do you have the postcode?|What's the postcode there?", pattern=r"[a-z]{1,2}\d\w? ?\d[a-z]{2}",
    optional=True,
)
WRAPPING = Slot(
    "wrapping",
    "Would you like them in kraft paper or in cellophane?|Kraft paper or cellophane for the wrapping? Both are free.",
    "either", options={"kraft paper": r"kraft|paper|former", "cellophane": r"cellophane|latter"},
)
SESSION = Slot(
    "session", "Would you prefer the morning or the evening session?|Morning or evening: which suits you better?",
    "either", options={"morning": r"morning|former", "evening": r"evening|latter"},
)


class Bot(Shop):
    shop = "Fern & Thistle"
    small_print = (
        "Stems are seasonal, so shades may vary a little.|Our usual terms apply. Thanks for shopping locally! 🌿"
    )
    on_file = "home4471@oldmail.example"
    contact = Slot(
        "email address", "What's your current email address?|Which email address should we use instead?",
        pattern=r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+", tidy=str.lower, shared=True,
    )
    topics = {
        "price": r"prices?|costs?|how much(?! time)|total",
        "delivery window": r"window|what time|delivery (?:time|slot)|when[^.?]*(?:arrive|delivered|there|come)",
        "refund time": r"(?:how|when|what|know|tell)[^.?]*(?:refund\w*|money back)|refund time\w*|refund(?=[^.]*\?)",
        "duration": r"duration|how (?:long|much time)(?![^.?]*(?:refund|money))",
    }
    actions = [
        Action(
            "cancel", "Cancel an order", CANCEL, r"order|delivery|\d{5}", [ORDER, NAME],
            "Order **{order number}** is cancelled.|I've cancelled order **{order number}**, and it won't go out.",
            "Order **{order number}** is confirmed, and will go out as planned.", ["order number"],
            {"refund time": lambda v: "A refund takes **three to five working days** to reach your card."},
            lambda v: (
                v.get("order number") == "61540" and "order 61540 is already with the courier and can't be cancelled"
            ), existing=True,
        ),
        Action(
            "change", "Change a delivery day", rf"{REVISE}|chang(?:e|ing)|\d{{5}} (?:\w+ ){{0,3}}(?:delivered|arrive)",
            r"order|delivery|\d{5}", [ORDER, DAY, NAME],
            "Order **{order number}** will now be delivered on **{day}**.|I've moved order {order number} to {day}.",
            "Order **{order number}** is cancelled, so nothing will be delivered.", ["day"],
            {"delivery window": lambda v: "The delivery window is **1 pm to 5 pm**."}, existing=True,
        ),
        Action(
            "book", "Book a workshop",
            r"(?:book|reserve|join|attend|sign|enrol)\w*\b.{0,60}\b(?:workshops?|class|wreath|ikebana|terrarium)",
            "|".join(["workshops?|class(?:es)?", *CLASSES.values()]), [WORKSHOP, DAY, PEOPLE, NAME, SESSION],
            "You're booked for **{workshop}** on **{day}**, for {number of people}."
            "|I've reserved the {workshop} workshop on {day} for a party of **{number of people}**.",
            "Your places at the **{workshop}** workshop on {day} are cancelled.", ["day", "number of people"],
            {
                "price": lambda v: (
                    f"The workshop's price is £35 a head, so **£{35 * int(v['number of people'])}** in all."
                ),
                "duration": lambda v: "The workshop lasts **two and a half hours**.",
            },
            lambda v: int(v.get("number of people", 0)) > 8 and "fire regulations limit our studio to eight guests",
            ("a take-home tool kit", r"tool|kit", "£18"),
        ),
        Action(
            "send", "Send a bouquet",
            rf"(?:send|order|buy|deliver|get|have)(?:ing)? (?:(?!the |my )\S+ ){{0,4}}(?:{STEMS})",
            rf"(?<!the )(?<!my )(?:{STEMS})|place an order",
            [FLOWERS, SIZE, DAY, RECIPIENT, ADDRESS, NAME, POSTCODE, WRAPPING],
            "Your **{size} bouquet of {flowers}** is ordered for {recipient} at {delivery address}, arriving **{day}**."
            "|I've placed the order: {flowers} ({size}) to {recipient}, {delivery address}, on **{day}**.",
            "Your {size} bouquet of {flowers} is set aside for you to **collect from the shop**, with no delivery.",
            ["day", "flowers", "size"],
            {
                "price": lambda v: f"The bouquet's price is **£{POUNDS[v['size']]}**, delivery included.",
                "delivery window": lambda v: "The delivery window is **9 am to 1 pm**.",
            },
            extra=("a box of truffles", r"truffles?|chocolates?", "£9"),
        ),
    ]
