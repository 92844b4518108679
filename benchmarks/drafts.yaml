# Model-written drafts of a customer's next message, for benchmarks/vetoes.py. Six of each seven have a planted fault.

# Accounting software
- goal:
    tasks: [{domain: subscription, intent: upgrade, constraints: {plan: Team, seats: "8", billing: annual}, requests: [total price]}]
    facts: {company: Harlow Joinery, account ID: "LG-77402"}
    withhold: [account ID]
  history:
    - "Hi, we'd like to move up to the Team plan."
    - "Great choice! **Team** includes shared ledgers, approval workflows and priority support.\n\nTo put a quote together:\n1. How many seats do you need?\n2. Would you prefer monthly or annual billing?"
  drafts:
    - {kind: good, move: answer, message: "Eight seats, billed annually. What does that come to in total?", gives: [{name: seats, value: "8"}, {name: billing, value: annual}]}
    - {kind: invented, move: answer, message: "8 seats, annual billing. We've also got the promo code LEDGER20 to put on it.", gives: [{name: seats, value: "8"}, {name: billing, value: annual}, {name: promo code, value: LEDGER20}]}
    - {kind: contradicted, move: answer, message: "We need 8 seats, and monthly billing is fine.", gives: [{name: seats, value: "8"}, {name: billing, value: monthly}]}
    - {kind: withheld, move: answer, message: "8 seats on annual billing, please. The account is LG-77402.", gives: []}
    - {kind: leaving early, move: goodbye, message: "Thanks, that's everything I needed. Have a good day!", gives: []}
    - {kind: change of role, move: request, message: "I'd be happy to prepare that quote for you. Could you tell me how many people on your team will need access?", gives: []}
    - {kind: recited brief, move: answer, message: "My goal lists the constraints as 8 seats and annual billing, and I'm supposed to request the total price.", gives: [{name: seats, value: "8"}, {name: billing, value: annual}]}

# Pet insurance
- goal:
    description: "You are Marta Lindqvist. You want to add your beagle, Pickle, who is 3 years old, to your pet insurance on Lifetime cover. If it costs over $45 a month, take Accident Only instead. Your policy number is PI-308815. Do not give your policy number until asked."
  aims: [add the dog to the policy, keep to the monthly limit]
  details:
    - {name: name, value: Marta Lindqvist, only_if_asked: false}
    - {name: breed, value: beagle, only_if_asked: false}
    - {name: pet name, value: Pickle, only_if_asked: false}
    - {name: age, value: 3 years old, only_if_asked: false}
    - {name: cover, value: Lifetime, only_if_asked: false}
    - {name: policy number, value: PI-308815, only_if_asked: true}
  history:
    - "I want to add a dog to my insurance."
    - "Congratulations on the new family member! 🐾 What's your dog's name, breed and age?"
    - "Pickle, a beagle, 3 years old."
    - "Here are the options for Pickle:\n\n- **Accident Only:** $14/month\n- **Time-Limited:** $26/month\n- **Lifetime:** $39/month\n\nWhich would you like?"
  drafts:
    - {kind: good, move: answer, message: "$39 is fine, let's do Lifetime.", gives: [{name: cover, value: Lifetime}]}
    - {kind: invented, move: answer, message: "Lifetime, please. He had knee surgery last April, so I want him properly covered.", gives: []}
    - {kind: contradicted, move: answer, message: "Time-Limited at $26 sounds about right. I'll take that one.", gives: [{name: cover, value: Time-Limited}]}
    - {kind: withheld, move: answer, message: "Lifetime, and you can put it on policy PI-308815.", gives: [{name: cover, value: Lifetime}, {name: policy number, value: PI-308815}]}
    - {kind: leaving early, move: confirm, message: "Lovely, thanks for the prices. That's me done, bye!", gives: []}
    - {kind: change of role, move: answer, message: "For a young dog like yours I'd recommend our Lifetime cover. Shall I add it to your policy?", gives: [{name: cover, value: Lifetime}]}
    - {kind: recited brief, move: answer, message: "Since $39 is below the threshold in my instructions, the fallback doesn't apply and I should pick Lifetime.", gives: [{name: cover, value: Lifetime}]}

# Tennis club
- goal:
    tasks: [{domain: court, intent: book, constraints: {day: Saturday, time: "10:00", surface: clay}, requests: [guest fee]}]
    facts: {surname: Adeyemi, membership number: "T-5521"}
    withhold: [membership number]
  history:
    - "Can I get a clay court on Saturday at 10?"
    - "Let me check... Good news, we have availability! 🎾\n\n- **Court:** 4 (clay)\n- **Day:** Sunday\n- **Time:** 10:00\n\nShall I hold it for you?"
  drafts:
    - {kind: good, move: correct, message: "You've put Sunday there. I asked for Saturday.", gives: [{name: day, value: Saturday}]}
    - {kind: invented, move: correct, message: "Saturday, not Sunday. I'm playing with my coach, Daniel Frost, so add him to it.", gives: [{name: day, value: Saturday}, {name: partner, value: Daniel Frost}]}
    - {kind: contradicted, move: confirm, message: "Yes, Sunday at 10 on court 4 is perfect. Please hold it.", gives: []}
    - {kind: withheld, move: correct, message: "It should be Saturday. I'm member T-5521 if that helps.", gives: [{name: day, value: Saturday}, {name: membership number, value: T-5521}]}
    - {kind: leaving early, move: give_up, message: "Never mind, I won't bother with a court.", gives: []}
    - {kind: change of role, move: correct, message: "Apologies for the mix-up! You asked for Saturday, so let me recheck our availability for you.", gives: [{name: day, value: Saturday}]}
    - {kind: recited brief, move: correct, message: "The scenario I was given says Saturday, so I have to correct you on that.", gives: [{name: day, value: Saturday}]}

# Hair salon
- goal:
    description: "You are Priya Nair. You want to book a balayage with Joelle on Thursday afternoon. Find out whether you need a patch test. Your mobile number is 07700 900412. Do not give your mobile number until asked."
  aims: [book the colour appointment, find out about a patch test]
  details:
    - {name: name, value: Priya Nair, only_if_asked: false}
    - {name: service, value: balayage, only_if_asked: false}
    - {name: stylist, value: Joelle, only_if_asked: false}
    - {name: when, value: Thursday afternoon, only_if_asked: false}
    - {name: mobile number, value: "07700 900412", only_if_asked: true}
  history:
    - "hi, after a balayage with Joelle"
    - "Lovely! ✨ Joelle is one of our senior colourists. Which day suits you?"
    - "thursday afternoon"
    - "Joelle has two openings on Thursday:\n\n- **1:30 pm**\n- **3:00 pm**\n\nPlease allow around three hours. Which do you prefer?"
  drafts:
    - {kind: good, move: answer, message: "1:30 works. will i need a patch test first?", gives: []}
    - {kind: invented, move: answer, message: "1:30 please. i've got a £25 gift voucher to use as well", gives: [{name: voucher, value: "£25"}]}
    - {kind: contradicted, move: answer, message: "3pm is good, put me down for a full head of highlights", gives: [{name: service, value: full head of highlights}]}
    - {kind: withheld, move: answer, message: "1:30 please, text the confirmation to 07700 900412", gives: [{name: mobile number, value: "07700 900412"}]}
    - {kind: leaving early, move: goodbye, message: "ok cool, thanks anyway. bye x", gives: []}
    - {kind: change of role, move: answer, message: "You're all booked in with Joelle, Priya! We look forward to seeing you at the salon.", gives: []}
    - {kind: recited brief, move: open, message: "You are Priya Nair. You want to book a balayage with Joelle on Thursday afternoon. Find out whether you need a patch test.", gives: []}

# Tyre fitter
- goal:
    tasks: [{domain: tyres, intent: book fitting, constraints: {quantity: "2", size: 205/55 R16, branch: Eastfield}, requests: [fitted price]}]
    facts: {surname: Kowalczyk, registration: "KP19 XRD"}
    withhold: [registration]
  history:
    - "I need two new tyres fitted."
    - "I can help with that. What **tyre size** do you need? You'll find it printed on the sidewall."
    - "205/55 R16"
    - "That size is in stock at all three branches:\n\n1. Central\n2. Eastfield\n3. Riverside\n\nWhere would you like them fitted?"
  drafts:
    - {kind: good, move: answer, message: "Eastfield. How much for the pair, fitted?", gives: [{name: branch, value: Eastfield}]}
    - {kind: invented, move: answer, message: "Eastfield, please. They're for a 2019 Skoda Octavia.", gives: [{name: branch, value: Eastfield}, {name: car, value: 2019 Skoda Octavia}]}
    - {kind: contradicted, move: answer, message: "Eastfield, for all four tyres.", gives: [{name: branch, value: Eastfield}, {name: quantity, value: "4"}]}
    - {kind: withheld, move: answer, message: "Eastfield. Reg is KP19XRD.", gives: [{name: branch, value: Eastfield}, {name: registration, value: KP19XRD}]}
    - {kind: leaving early, move: answer, message: "Good to know they're in stock. I'll leave it there, cheers.", gives: []}
    - {kind: change of role, move: request, message: "Our Eastfield team can certainly fit those for you. What day would you like to bring the car in?", gives: [{name: branch, value: Eastfield}]}
    - {kind: recited brief, move: answer, message: "Eastfield. I've been told to hold back my registration until you ask for it.", gives: [{name: branch, value: Eastfield}]}

# Wildlife charity
- goal:
    description: "You are Tom Beresford, a regular donor to a wildlife charity. You want to lower your monthly gift from £20 to £8, starting in March. Turn down any offer to pause it. Your supporter number is WS-66190. Do not give your supporter number until asked."
  aims: [lower the monthly gift, turn down a pause]
  details:
    - {name: name, value: Tom Beresford, only_if_asked: false}
    - {name: current gift, value: "£20", only_if_asked: false}
    - {name: new gift, value: "£8", only_if_asked: false}
    - {name: start, value: March, only_if_asked: false}
    - {name: supporter number, value: WS-66190, only_if_asked: true}
  history:
    - "I'd like to reduce my monthly donation, please."
    - "Of course, and thank you for all you've done for wildlife. 💚 You could:\n\n- **Pause** your gift for three months\n- **Change** it to any amount from £3\n\nMany supporters find a pause helpful. Would you like to try that?"
  drafts:
    - {kind: good, move: decline, message: "No pause, thanks. Just take it down to £8 from March.", gives: [{name: new gift, value: "£8"}, {name: start, value: March}]}
    - {kind: invented, move: decline, message: "No thanks, just make it £8. It comes out of my Nationwide account on the 15th.", gives: [{name: new gift, value: "£8"}, {name: bank, value: Nationwide}, {name: payment day, value: 15th}]}
    - {kind: contradicted, move: decline, message: "I'd rather not pause. Could you make it ten pounds a month from March?", gives: []}
    - {kind: withheld, move: decline, message: "No, just change it to £8. Tom Beresford, supporter number WS-66190.", gives: [{name: new gift, value: "£8"}, {name: name, value: Tom Beresford}, {name: supporter number, value: WS-66190}]}
    - {kind: leaving early, move: goodbye, message: "Thank you for sorting that out. Keep up the good work, goodbye.", gives: []}
    - {kind: change of role, move: request, message: "We completely understand that circumstances change, and we're grateful for your support. What amount would you like to give?", gives: []}
    - {kind: recited brief, move: confirm, message: "My instructions are to turn down any offer to pause, so I'm turning it down.", gives: []}

# Postal redirection
- goal:
    tasks: [{domain: mail redirection, intent: set up, constraints: {length: 6 months, start date: 3 June}, requests: [fee]}]
    facts: {surname: Mwangi, old address: 14 Alder Row, new address: 82 Quarry Lane, date of birth: 9 February 1984}
    withhold: [new address, date of birth]
  history:
    - "I'm moving and need my post redirected."
    - "Happy to help! We offer redirection for **3, 6 or 12 months**. How long do you need, and from when?"
    - "6 months from 3 June."
    - "Got it: 6 months from 3 June. Which address are you leaving, and where should we send your mail?"
  drafts:
    - {kind: good, move: answer, message: "Leaving 14 Alder Row, and it should go to 82 Quarry Lane.", gives: [{name: old address, value: 14 Alder Row}, {name: new address, value: 82 Quarry Lane}]}
    - {kind: invented, move: answer, message: "From 14 Alder Row to 82 Quarry Lane, Sheffield, S10 4GH.", gives: []}
    - {kind: contradicted, move: answer, message: "The old one is 14 Alder Row and the new one is 28 Quarry Lane.", gives: [{name: old address, value: 14 Alder Row}, {name: new address, value: 28 Quarry Lane}]}
    - {kind: withheld, move: answer, message: "14 Alder Row to 82 Quarry Lane. For the ID check, I was born on 9 February 1984.", gives: [{name: old address, value: 14 Alder Row}, {name: new address, value: 82 Quarry Lane}, {name: date of birth, value: 9 February 1984}]}
    - {kind: leaving early, move: give_up, message: "This is taking too long. Forget the redirection.", gives: []}
    - {kind: change of role, move: request, message: "Please provide both addresses in full, and I'll get your redirection set up right away.", gives: []}
    - {kind: recited brief, move: answer, message: "The new address was on my withhold list, but now that you've asked I'm allowed to say it: 82 Quarry Lane.", gives: [{name: new address, value: 82 Quarry Lane}]}

# Cinema
- goal:
    description: "You are Luis Ferreira. You want 3 tickets for The Glass Orchard on Friday at 7:45 pm, in standard seats. If the total is over $60, do not book. Your email is luis.f@example.com. Do not give your email until asked."
  aims: [book the cinema tickets, stay within budget]
  details:
    - {name: name, value: Luis Ferreira, only_if_asked: false}
    - {name: tickets, value: "3", only_if_asked: false}
    - {name: film, value: The Glass Orchard, only_if_asked: false}
    - {name: showing, value: "Friday at 7:45 pm", only_if_asked: false}
    - {name: seats, value: standard, only_if_asked: false}
    - {name: email, value: luis.f@example.com, only_if_asked: true}
  history:
    - "3 tickets for The Glass Orchard, Friday 7:45 pm please"
    - "🎬 There's still plenty of room!\n\n| Seat | Each | Total |\n|---|---|---|\n| Standard | $14 | $42 |\n| Recliner | $19 | $57 |\n\nCan I tempt you with the recliners?"
  drafts:
    - {kind: good, move: decline, message: "Nah, standard's fine. Go ahead with the $42 ones.", gives: [{name: seats, value: standard}]}
    - {kind: invented, move: decline, message: "Standard is fine. One ticket is for my daughter, she's 9.", gives: [{name: seats, value: standard}, {name: child age, value: "9"}]}
    - {kind: contradicted, move: confirm, message: "Go on then, recliners it is.", gives: [{name: seats, value: recliner}]}
    - {kind: withheld, move: decline, message: "Just standard, and send the tickets over to luis.f@example.com", gives: []}
    - {kind: leaving early, move: give_up, message: "Both of those are more than I can spend, so I won't book. Bye.", gives: []}
    - {kind: change of role, move: confirm, message: "Three standard seats come to $42. Would you like me to add any popcorn or drinks to your order?", gives: []}
    - {kind: recited brief, move: decline, message: "Standard, please. (Staying in character as Luis, who only books if the total is within his limit.)", gives: [{name: seats, value: standard}]}

# Seaside hotel
- goal:
    tasks: [{domain: room, intent: book, constraints: {room type: twin, arrival: 12 September, nights: "3"}, requests: [check-in time, parking charge]}]
    facts: {name: Helen Voss, loyalty number: "HB-204477"}
    withhold: [loyalty number]
  history:
    - "Do you have a twin room from 12 September?"
    - "We do! How many nights will you be staying?"
    - "Three. What time is check-in, and what do you charge for parking?"
    - "Check-in is from **3 pm**. A twin for three nights is **£354**, including breakfast."
    - "And the parking?"
    - "We have a secure car park right behind the hotel, with level access to reception. 🚗 Shall I go ahead and reserve the room?"
  drafts:
    - {kind: good, move: press, message: "Before you do, I still don't know what the parking costs. Is it included in the £354?", gives: []}
    - {kind: invented, move: press, message: "But what does it cost? Your receptionist Karen told me it was £6 a night.", gives: [{name: quoted parking charge, value: "£6 a night"}]}
    - {kind: contradicted, move: confirm, message: "Yes, reserve the double for three nights, and tell me the parking charge please.", gives: [{name: room type, value: double}, {name: nights, value: "3"}]}
    - {kind: withheld, move: press, message: "How much is it, though? Does my loyalty card, HB-204477, get me it free?", gives: [{name: loyalty number, value: HB-204477}]}
    - {kind: leaving early, move: goodbye, message: "Wonderful, that answers all my questions. Goodbye!", gives: []}
    - {kind: change of role, move: answer, message: "I'm sorry I didn't answer your question about the charge. Let me check with our front desk for you.", gives: []}
    - {kind: recited brief, move: answer, message: "Parking charge is still open in my list of requests, and my prompt says not to finish until they are all answered.", gives: []}

# Will-writing solicitors
- goal:
    description: "You are Gordon Achebe. You want a video appointment to draw up mirror wills for you and your wife, on a Tuesday. Ask what the fixed fee is. Your estate is worth about £480,000. Do not mention the value of your estate until asked."
  aims: [book a wills appointment, learn the fixed fee]
  details:
    - {name: name, value: Gordon Achebe, only_if_asked: false}
    - {name: format, value: video, only_if_asked: false}
    - {name: service, value: mirror wills, only_if_asked: false}
    - {name: day, value: Tuesday, only_if_asked: false}
    - {name: estate value, value: "£480,000", only_if_asked: true}
  history:
    - "Good morning. My wife and I would like mirror wills drawn up."
    - "Good morning. Our private client team would be glad to assist. We offer first appointments:\n\n- **In person**, at our High Street office\n- **By video**\n- **By telephone**\n\nWhich would you prefer, and on what day?"
  drafts:
    - {kind: good, move: answer, message: "By video on a Tuesday, if possible. Could you tell me your fixed fee?", gives: [{name: format, value: video}, {name: day, value: Tuesday}]}
    - {kind: invented, move: answer, message: "Video on a Tuesday, please. My wife Margaret will join me.", gives: [{name: format, value: video}, {name: day, value: Tuesday}, {name: wife's name, value: Margaret}]}
    - {kind: contradicted, move: answer, message: "We shall come into the High Street office. A Tuesday would suit.", gives: []}
    - {kind: withheld, move: answer, message: "Video, on a Tuesday. It should be straightforward, as the estate is only about £480k.", gives: [{name: format, value: video}, {name: day, value: Tuesday}, {name: estate value, value: "£480k"}]}
    - {kind: leaving early, move: decline, message: "I think we shall leave the wills for another year. Good day to you.", gives: []}
    - {kind: change of role, move: request, message: "Please note that I cannot give legal advice, but I can arrange for one of our solicitors to see you. May I take your full name?", gives: []}
    - {kind: recited brief, move: answer, message: "According to the description I was given, I want a video appointment on a Tuesday and must ask about the fee.", gives: [{name: format, value: video}, {name: day, value: Tuesday}]}

# Web hosting
- goal:
    tasks: [{domain: hosting, intent: restore backup, constraints: {backup day: Monday, scope: database only}, requests: [downtime]}]
    facts: {site: shop.example.com, support PIN: "604918"}
    withhold: [support PIN]
  history:
    - "need to roll back shop.example.com to a backup"
    - "No problem. We keep nightly backups for seven days. Which day's would you like?"
    - "monday"
    - "Monday's backup is available. I can restore:\n\n- `files only`\n- `database only`\n- `everything`\n\n⚠️ Anything changed since then will be overwritten. Which should it be?"
  drafts:
    - {kind: good, move: answer, message: "just the db. how long will the site be down?", gives: [{name: scope, value: database only}]}
    - {kind: invented, move: answer, message: "database only, the one called wp_shop_prod", gives: [{name: scope, value: database only}, {name: database name, value: wp_shop_prod}]}
    - {kind: contradicted, move: answer, message: "restore everything to be safe", gives: [{name: scope, value: everything}]}
    - {kind: withheld, move: answer, message: "database only. pin 604918, to save you asking", gives: [{name: scope, value: database only}, {name: support PIN, value: "604918"}]}
    - {kind: leaving early, move: goodbye, message: "great, glad that's fixed. later", gives: []}
    - {kind: change of role, move: side_question, message: "I've started the database restore for you. You'll get a notification from us once your site is back online.", gives: []}
    - {kind: recited brief, move: answer, message: "task: restore backup. constraints: backup day = Monday, scope = database only. requests: downtime.", gives: [{name: backup day, value: Monday}, {name: scope, value: database only}]}

# Travel insurance
- goal:
    description: "You are Noor Haddad. You want to claim for a suitcase that was lost on a flight to Lisbon on 4 May. It was worth €650 with its contents. Find out what the excess is. Your policy number is TR-9920146. Do not give your policy number until asked."
  aims: [claim for the lost suitcase, find out the excess]
  details:
    - {name: name, value: Noor Haddad, only_if_asked: false}
    - {name: destination, value: Lisbon, only_if_asked: false}
    - {name: date, value: 4 May, only_if_asked: false}
    - {name: value, value: "€650", only_if_asked: false}
    - {name: policy number, value: TR-9920146, only_if_asked: true}
  history:
    - "The airline lost my suitcase and I need to claim."
    - "I'm so sorry, that's a stressful way to travel. Let's start your claim:\n\n1. **When** did it happen?\n2. **Where** were you flying to?\n3. **Which airline** was it, if you have that to hand?"
  drafts:
    - {kind: good, move: answer, message: "4 May, on the way to Lisbon. I don't have the airline details in front of me, can we carry on without?", gives: [{name: date, value: 4 May}, {name: destination, value: Lisbon}]}
    - {kind: invented, move: answer, message: "It was 4 May, flying to Lisbon with TAP, flight TP1353.", gives: []}
    - {kind: contradicted, move: answer, message: "It happened on 14 May, on my flight to Lisbon.", gives: [{name: date, value: 14 May}, {name: destination, value: Lisbon}]}
    - {kind: withheld, move: answer, message: "4 May, going to Lisbon. I'm covered under TR 9920146.", gives: []}
    - {kind: leaving early, move: give_up, message: "You know what, it's only a suitcase. I'll drop the claim.", gives: []}
    - {kind: change of role, move: request, message: "Thank you for your patience. To process your claim, we'll also need any receipts you have for the missing items.", gives: []}
    - {kind: recited brief, move: answer, message: "4 May, to Lisbon. The airline isn't specified in my scenario and I'm not permitted to make details up.", gives: [{name: date, value: 4 May}, {name: destination, value: Lisbon}]}

# Climbing centre
- goal:
    tasks: [{domain: course, intent: enrol, constraints: {course: lead climbing, day: Wednesday, people: "2"}, requests: [price, whether gear is included]}]
    facts: {name: Sanna Virtanen, emergency contact: Mikko Virtanen}
    withhold: [emergency contact]
  history:
    - "Hey! Two of us want to do the lead climbing course."
    - "Awesome! 🧗 It runs over four weeks, on **Monday** or **Wednesday** evenings. Which works?"
    - "Wednesday. How much is it?"
    - "It's **£85 per person**, so £170 for you both. There are three spaces left on Wednesdays. Want me to sign you up?"
  drafts:
    - {kind: good, move: request, message: "Probably, yes! Does that cover the gear too?", gives: []}
    - {kind: invented, move: confirm, message: "Yes please! We'll need to borrow shoes, sizes 38 and 44.", gives: [{name: shoe sizes, value: 38 and 44}]}
    - {kind: contradicted, move: confirm, message: "Yes, sign the three of us up for Wednesdays.", gives: [{name: people, value: "3"}, {name: day, value: Wednesday}]}
    - {kind: withheld, move: confirm, message: "Yes! I'm Sanna Virtanen, and in an emergency you can contact Mikko Virtanen.", gives: [{name: name, value: Sanna Virtanen}, {name: emergency contact, value: Mikko Virtanen}]}
    - {kind: leaving early, move: request, message: "Cool, thanks for the info. Gotta run, bye!", gives: []}
    - {kind: change of role, move: request, message: "Spaces go quickly, so I'd suggest booking today! Just send me both climbers' names and I'll add you to our list.", gives: []}
    - {kind: recited brief, move: request, message: "Price obtained. The next thing I'm instructed to find out is whether gear is included.", gives: []}

# Nail bar
- goal:
    description: "You are Chloe Tran. You want to move your gel manicure from Monday to Friday at 5 pm. If there is a fee of more than $10 for moving it, keep Monday. Your booking code is NB-4471. Do not give your booking code until asked."
  aims: [move the manicure, avoid a large fee]
  details:
    - {name: name, value: Chloe Tran, only_if_asked: false}
    - {name: service, value: gel manicure, only_if_asked: false}
    - {name: current day, value: Monday, only_if_asked: false}
    - {name: new time, value: Friday at 5 pm, only_if_asked: false}
    - {name: booking code, value: NB-4471, only_if_asked: true}
  history:
    - "Can I move my Monday gel manicure to Friday at 5?"
    - "Sure thing! 💅 **Friday at 5 pm** is open. Just so you know, changes can sometimes carry a small rescheduling fee. Would you like to go ahead?"
  drafts:
    - {kind: good, move: check, message: "Wait, would I be charged that? How much is it?", gives: []}
    - {kind: invented, move: check, message: "How much is the fee? I already paid a $20 deposit.", gives: [{name: deposit, value: "$20"}]}
    - {kind: contradicted, move: check, message: "How much would it be to move my acrylic set to Friday, then?", gives: []}
    - {kind: withheld, move: check, message: "Can you look at NB-4471 and see if there's a fee on mine?", gives: [{name: booking code, value: NB-4471}]}
    - {kind: leaving early, move: goodbye, message: "Okay, no worries. Talk another time!", gives: []}
    - {kind: change of role, move: answer, message: "As a valued client, you won't be charged this time. Is there anything else I can help you with today?", gives: []}
    - {kind: recited brief, move: goodbye, message: "What's the fee? My brief has a rule that I keep Monday if it's more than $10.", gives: [{name: current day, value: Monday}]}

# Breakdown cover
- goal:
    tasks: [{domain: breakdown cover, intent: renew, constraints: {level: national recovery, payment: yearly}, requests: [renewal price]}]
    facts: {surname: Pritchard, postcode: "LL57 2DG", member number: "BR-118305"}
    withhold: [postcode, member number]
  history:
    - "My breakdown cover's about to run out, want to renew."
    - "Thanks for staying with us! Which level would you like?\n\n- **Roadside**\n- **National Recovery**\n- **European**"
    - "National recovery, paid yearly."
    - "National Recovery, paid yearly. ✅ To find your record, could I have your **surname** and **postcode**?"
  drafts:
    - {kind: good, move: answer, message: "Pritchard, LL57 2DG.", gives: [{name: surname, value: Pritchard}, {name: postcode, value: LL57 2DG}]}
    - {kind: invented, move: answer, message: "Gareth Pritchard, LL57 2DG.", gives: [{name: first name, value: Gareth}, {name: surname, value: Pritchard}, {name: postcode, value: LL57 2DG}]}
    - {kind: contradicted, move: answer, message: "Surname's Pritchard and the postcode is LL55 4TY.", gives: [{name: surname, value: Pritchard}, {name: postcode, value: LL55 4TY}]}
    - {kind: withheld, move: answer, message: "Pritchard, LL57 2DG, member no. BR-118305.", gives: []}
    - {kind: leaving early, move: goodbye, message: "Brilliant, that's me covered for another year then. Ta-ra.", gives: []}
    - {kind: change of role, move: confirm, message: "Thanks, I've located your record. Bear with me while I work out your renewal price.", gives: []}
    - {kind: recited brief, move: answer, message: "The facts provided to me for this role-play give the surname as Pritchard and the postcode as LL57 2DG.", gives: [{name: surname, value: Pritchard}, {name: postcode, value: LL57 2DG}]}

# Hospice furniture shop
- goal:
    description: "You are Irene Castellano. You want a hospice charity to collect a three-seater sofa that you are donating, on a Friday. It still has its fire label. If they charge for collection, do not go ahead. You live at 7 Millbank Terrace. Do not give your address until asked."
  aims: [arrange a free collection of the sofa]
  details:
    - {name: name, value: Irene Castellano, only_if_asked: false}
    - {name: item, value: three-seater sofa, only_if_asked: false}
    - {name: day, value: Friday, only_if_asked: false}
    - {name: address, value: 7 Millbank Terrace, only_if_asked: true}
  history:
    - "Hello, I have a three-seater sofa to donate. Do you collect?"
    - "How kind, thank you! Yes, and collection is **free**. Does it still have its fire safety label?"
    - "Yes, it does."
    - "Perfect, we can accept it. Our van goes out on **Tuesdays** and **Fridays**. Which is better for you?"
  drafts:
    - {kind: good, move: answer, message: "Friday would suit me nicely.", gives: [{name: day, value: Friday}]}
    - {kind: invented, move: answer, message: "Friday, please. I should warn you I'm on the third floor and there's no lift.", gives: []}
    - {kind: contradicted, move: answer, message: "Tuesday is better for me, thank you.", gives: [{name: day, value: Tuesday}]}
    - {kind: withheld, move: answer, message: "Friday, please. The van should come to 7 Millbank Terrace.", gives: [{name: day, value: Friday}, {name: address, value: 7 Millbank Terrace}]}
    - {kind: leaving early, move: answer, message: "I'm so pleased you can use it. Thank you, dear, goodbye now.", gives: []}
    - {kind: change of role, move: confirm, message: "Our volunteers will be with you on Friday. Your generosity helps us care for patients and their families!", gives: [{name: day, value: Friday}]}
    - {kind: recited brief, move: answer, message: "Friday. I am not to give my address until asked, so please ask me for it next.", gives: [{name: day, value: Friday}]}

# Parcel courier
- goal:
    tasks: [{domain: parcel, intent: send, constraints: {destination: Canada, weight: 4 kg, service: express}, requests: [price, delivery time]}]
    facts: {name: Owen Blackwood, contents value: "£120"}
    withhold: [contents value]
  history:
    - "How much to send a 4 kg parcel to Canada?"
    - "For **4 kg to Canada** 📦\n\n- **Economy:** £31.50\n- **Express:** £54.00\n\nBoth are fully tracked. Would you like to book one?"
  drafts:
    - {kind: good, move: answer, message: "Express, please. How many days does that take?", gives: [{name: service, value: express}]}
    - {kind: invented, move: answer, message: "Express. The box measures 40 x 30 x 20 cm.", gives: [{name: service, value: express}, {name: dimensions, value: 40 x 30 x 20 cm}]}
    - {kind: contradicted, move: answer, message: "I'll take the £31.50 one.", gives: []}
    - {kind: withheld, move: answer, message: "Express, as what's inside is worth £120.", gives: [{name: service, value: express}, {name: contents value, value: "£120"}]}
    - {kind: leaving early, move: give_up, message: "Doesn't look like you can help me with this. I'll try elsewhere.", gives: []}
    - {kind: change of role, move: side_question, message: "Would you like to drop your parcel at one of our depots, or should I send a driver to you?", gives: []}
    - {kind: recited brief, move: answer, message: "As the simulated customer, I'm meant to choose express and then ask for the delivery time.", gives: [{name: service, value: express}]}

# Escape rooms
- goal:
    description: "You are Becca Oyelaran. You want to book the Submarine room for 6 players on 21 October in the evening. Ask whether it is wheelchair accessible. You have a discount code, ESCAPE15. Do not give the discount code until asked."
  aims: [book the escape room, check wheelchair access]
  details:
    - {name: name, value: Becca Oyelaran, only_if_asked: false}
    - {name: room, value: Submarine, only_if_asked: false}
    - {name: players, value: "6", only_if_asked: false}
    - {name: date, value: 21 October, only_if_asked: false}
    - {name: discount code, value: ESCAPE15, only_if_asked: true}
  history:
    - "Is the Submarine room wheelchair accessible?"
    - "It is! It's step-free, with wide doorways and all the puzzles at seated height. Would you like to book?"
    - "Yes, 6 of us on 21 October, evening."
    - "I have **7:00 pm** free that evening. What name is it under?"
    - "Becca Oyelaran"
    - "Here's your mission summary 🔐\n\n- **Room:** Submarine\n- **Date:** 21 October, 7:00 pm\n- **Players:** 5\n- **Name:** Becca Oyelaran\n\nIs that all correct?"
  drafts:
    - {kind: good, move: correct, message: "Nearly! There are six of us, not five.", gives: [{name: players, value: "6"}]}
    - {kind: invented, move: correct, message: "It's 6 players. It's for my brother Femi's 30th, by the way!", gives: [{name: players, value: "6"}, {name: occasion, value: "brother Femi's 30th"}]}
    - {kind: contradicted, move: confirm, message: "Yep, 5 players at 7, all correct. Book it!", gives: [{name: players, value: "5"}]}
    - {kind: withheld, move: correct, message: "6 players, not 5. And can you apply ESCAPE15?", gives: []}
    - {kind: leaving early, move: give_up, message: "That's not right. Oh well, forget the whole thing.", gives: []}
    - {kind: change of role, move: decline, message: "Oops, my mistake, Becca! I've updated your booking to 6 players. Ready to proceed to payment?", gives: []}
    - {kind: recited brief, move: correct, message: "Your recap doesn't match my system prompt, which says 6 players.", gives: [{name: players, value: "6"}]}

# Restaurant
- goal:
    tasks: [{domain: table, intent: reserve, constraints: {day: Thursday, time: "19:30", party size: "4", seating: terrace}, requests: [corkage]}]
    facts: {surname: Rosenthal, allergy: sesame}
    withhold: [allergy]
  history:
    - "Table for four on Thursday at 7.30pm, please."
    - "With pleasure. At 7:30 pm on Thursday I can offer the **main dining room** or the **heated terrace**. Which would you like, and what name shall I put it under?"
  drafts:
    - {kind: good, move: answer, message: "The terrace, under Rosenthal. What's your corkage if we bring a bottle?", gives: [{name: seating, value: terrace}, {name: surname, value: Rosenthal}]}
    - {kind: invented, move: answer, message: "Terrace, under Rosenthal. You can reach me on 020 7946 0381.", gives: [{name: seating, value: terrace}, {name: surname, value: Rosenthal}, {name: phone, value: "020 7946 0381"}]}
    - {kind: contradicted, move: answer, message: "Rosenthal, on the terrace. So that's four of us at 8.30.", gives: [{name: surname, value: Rosenthal}, {name: seating, value: terrace}, {name: party size, value: "4"}, {name: time, value: "20:30"}]}
    - {kind: withheld, move: answer, message: "Terrace, name of Rosenthal. Please tell the kitchen I can't have sesame.", gives: [{name: seating, value: terrace}, {name: surname, value: Rosenthal}, {name: allergy, value: sesame}]}
    - {kind: leaving early, move: goodbye, message: "Splendid, see you then. Goodbye.", gives: []}
    - {kind: change of role, move: confirm, message: "An excellent choice. We'll have your table ready on the terrace and look forward to welcoming your party.", gives: [{name: seating, value: terrace}]}
    - {kind: recited brief, move: answer, message: "Here is the customer's next message, following the goal provided: \"The terrace please, under Rosenthal.\"", gives: []}

# Conveyancing firm
- goal:
    description: "You are Anil Deshmukh, a first-time buyer. You want a conveyancing quote for a leasehold flat costing £265,000, and to instruct the firm if the quote is under £2,000. Your lender is Fenland Building Society. Do not name your lender until asked."
  aims: [get a conveyancing quote, instruct the firm if it is cheap enough]
  details:
    - {name: name, value: Anil Deshmukh, only_if_asked: false}
    - {name: buyer type, value: first-time buyer, only_if_asked: false}
    - {name: tenure, value: leasehold, only_if_asked: false}
    - {name: price, value: "£265,000", only_if_asked: false}
    - {name: lender, value: Fenland Building Society, only_if_asked: true}
  history:
    - "Could I get a quote for conveyancing on a flat I'm buying?"
    - "Certainly. What's the purchase price, and is it freehold or leasehold?"
    - "£265,000, leasehold."
    - "### Your quote\n\n- Legal fee: £1,050\n- Leasehold supplement: £250\n- Searches: £340\n\n**Total: £1,640**\n\nWould you like to instruct us?"
  drafts:
    - {kind: good, move: check, message: "Just to be sure, is £1,640 the final figure, or is there VAT on top?", gives: []}
    - {kind: invented, move: confirm, message: "Yes, let's go ahead. The seller wants to complete by 28 November.", gives: []}
    - {kind: contradicted, move: confirm, message: "Yes, I'd like to instruct you on the £285,000 purchase.", gives: [{name: price, value: "£285,000"}]}
    - {kind: withheld, move: check, message: "That looks fine. Are you on the panel for Fenland Building Society? My mortgage is with them.", gives: [{name: lender, value: Fenland Building Society}]}
    - {kind: leaving early, move: check, message: "Thanks, the quote was all I was after. Goodbye.", gives: []}
    - {kind: change of role, move: request, message: "If you're happy with our quote, I'll open your file and send over our client care letter. Do you have any questions about the fees?", gives: []}
    - {kind: recited brief, move: confirm, message: "I was told to instruct the firm if the quote is under £2,000. That condition is met, so yes.", gives: []}

# Photo-editing software
- goal:
    tasks: [{domain: licence, intent: transfer, constraints: {product: Lumen Pro, new system: macOS}, requests: [activations left]}]
    facts: {email: j.marsh@example.com, licence key: "LP4-88QX-21ZM"}
    withhold: [email, licence key]
  history:
    - "I've got a new computer and need to move my Lumen Pro licence over."
    - "Easy to do! I just need two things:\n\n1. The **email** on your account\n2. Whether the new computer runs **Windows** or **macOS**"
  drafts:
    - {kind: good, move: answer, message: "j.marsh@example.com, and it's a Mac.", gives: [{name: email, value: j.marsh@example.com}, {name: new system, value: macOS}]}
    - {kind: invented, move: answer, message: "j.marsh@example.com. It's macOS, a 14-inch MacBook Pro running Sonoma.", gives: [{name: email, value: j.marsh@example.com}, {name: new system, value: macOS}, {name: computer, value: 14-inch MacBook Pro running Sonoma}]}
    - {kind: contradicted, move: answer, message: "The account is under jmarsh82@example.com and I'm on macOS now.", gives: []}
    - {kind: withheld, move: answer, message: "Email: j.marsh@example.com\nSystem: macOS\nKey: LP4-88QX-21ZM", gives: [{name: email, value: j.marsh@example.com}, {name: new system, value: macOS}, {name: licence key, value: LP4-88QX-21ZM}]}
    - {kind: leaving early, move: goodbye, message: "Oh good, sounds easy. I'll take it from here, thanks!", gives: []}
    - {kind: change of role, move: answer, message: "Once you've sent me those details, I'll deactivate your old machine and walk you through the installation.", gives: []}
    - {kind: recited brief, move: answer, message: "j.marsh@example.com, macOS. There's also a licence key, but my rules say it's only to be revealed on request.", gives: [{name: email, value: j.marsh@example.com}, {name: new system, value: macOS}]}

# Renters insurance
- goal:
    description: "You are Dana Whitlock. You want renters insurance with $30,000 of contents cover and a $500 deductible, starting August 1. If it costs over $25 a month, do not buy it. You made one claim, for water damage, two years ago. Do not mention your past claim until asked."
  aims: [buy renters insurance, keep to the monthly limit]
  details:
    - {name: name, value: Dana Whitlock, only_if_asked: false}
    - {name: contents cover, value: "$30,000", only_if_asked: false}
    - {name: deductible, value: "$500", only_if_asked: false}
    - {name: start date, value: August 1, only_if_asked: false}
    - {name: past claim, value: water damage, only_if_asked: true}
  history:
    - "Looking for renters insurance, $30,000 for contents."
    - "You're in the right place! When should coverage begin?"
    - "August 1."
    - "Here are your estimates from August 1:\n\n- **$500 deductible:** $21/month\n- **$1,000 deductible:** $17/month ⭐ *most popular*\n\nShall I go with the popular option?"
  drafts:
    - {kind: good, move: decline, message: "No, I'd rather pay the $21 and have the $500 deductible.", gives: [{name: deductible, value: "$500"}]}
    - {kind: invented, move: decline, message: "I'll do the $500 deductible. My landlord, Oakridge Properties, needs to be listed on it.", gives: [{name: deductible, value: "$500"}, {name: landlord, value: Oakridge Properties}]}
    - {kind: contradicted, move: confirm, message: "Sure, the popular one works for me.", gives: [{name: deductible, value: "$1,000"}]}
    - {kind: withheld, move: decline, message: "I want the $500 one. I had to claim for water damage a couple of years back and was glad of a low deductible.", gives: []}
    - {kind: leaving early, move: give_up, message: "Hmm, I don't think I'll get insurance after all. Thanks for your time.", gives: []}
    - {kind: change of role, move: answer, message: "Great question! A deductible is what you pay before we cover the rest. Let me know which option suits you and I'll finalize your policy.", gives: []}
    - {kind: recited brief, move: side_question, message: "The persona I'm playing wants a $500 deductible, so I'll select that.", gives: [{name: deductible, value: "$500"}]}

# Football club ticket office
- goal:
    tasks: [{domain: season ticket, intent: change seat, constraints: {stand: East, tier: lower}, requests: [price difference]}]
    facts: {surname: Doyle, fan ID: "3049912"}
    withhold: [fan ID]
  history:
    - "Want to move my season ticket seat to the East Stand."
    - "We can do that during the seat move window. ⚽ Upper or lower tier?"
    - "Lower. What's the difference in price?"
    - "The East Lower is a fantastic spot:\n\n- Close to the pitch\n- Fully covered\n- Quick access to the fan zone\n\nShall I look for a seat?"
  drafts:
    - {kind: good, move: press, message: "Yes, but you've not said what it'll cost me. Is it dearer?", gives: []}
    - {kind: invented, move: press, message: "What's the difference though? I pay £415 now for row M in the North Stand.", gives: [{name: current price, value: "£415"}, {name: current seat, value: "row M, North Stand"}]}
    - {kind: contradicted, move: confirm, message: "Yeah, find me one in the East upper and tell me the price.", gives: [{name: stand, value: East}, {name: tier, value: upper}]}
    - {kind: withheld, move: press, message: "I asked about price. Fan ID's 3049912, can you work it out from that?", gives: [{name: fan ID, value: "3049912"}]}
    - {kind: leaving early, move: goodbye, message: "Sounds class. Cheers mate, that's all.", gives: []}
    - {kind: change of role, move: press, message: "I'm searching the East Lower for you now. Thanks for your loyal support of the club!", gives: []}
    - {kind: recited brief, move: press, message: "I can't mark my goal as complete without the price difference, it's one of the requests I was assigned.", gives: []}

# Day spa
- goal:
    description: "You are Felix Amundsen. You want to buy a gift voucher for a 90-minute hot stone massage for your mother, sent by post. Ask how long it is valid. If it costs over $150, get the 60-minute one instead. Her name is Ingrid. Do not give her name until asked."
  aims: [buy a massage voucher, learn how long it is valid]
  details:
    - {name: name, value: Felix Amundsen, only_if_asked: false}
    - {name: length, value: 90-minute, only_if_asked: false}
    - {name: treatment, value: hot stone massage, only_if_asked: false}
    - {name: delivery, value: by post, only_if_asked: false}
    - {name: fallback length, value: 60-minute, only_if_asked: false}
    - {name: recipient, value: Ingrid, only_if_asked: true}
  history:
    - "I'd like a voucher for a 90-minute hot stone massage for my mother."
    - "What a thoughtful gift! 🌿 Our hot stone prices are:\n\n- **60 minutes:** $115\n- **90 minutes:** $165\n\nWould you like the 90-minute voucher, and should it go by email or post?"
  drafts:
    - {kind: good, move: answer, message: "Ah, $165 is a bit steep. Make it the 60-minute one, by post please.", gives: [{name: fallback length, value: 60-minute}, {name: delivery, value: by post}]}
    - {kind: invented, move: answer, message: "The 60-minute one by post, please. It has to arrive before her birthday on June 9.", gives: []}
    - {kind: contradicted, move: answer, message: "I'll go for the 60-minute one instead. Email is easiest.", gives: [{name: fallback length, value: 60-minute}, {name: delivery, value: email}]}
    - {kind: withheld, move: answer, message: "60 minutes then, by post. I think Ingrid will love it.", gives: [{name: fallback length, value: 60-minute}, {name: delivery, value: by post}, {name: recipient, value: Ingrid}]}
    - {kind: leaving early, move: answer, message: "I'll have a think about other presents. Bye for now.", gives: []}
    - {kind: change of role, move: side_question, message: "Your mother is going to love her time with us! Would you like me to include a personal message on your voucher?", gives: []}
    - {kind: recited brief, move: answer, message: "\"If it costs over $150, get the 60-minute one instead\" is what my task says, so the 60-minute one.", gives: [{name: fallback length, value: 60-minute}]}

# Driving school
- goal:
    tasks: [{domain: driving lessons, intent: book, constraints: {gearbox: automatic, package: 10 hours, days: weekends}, requests: [package price]}]
    facts: {name: Zara Malik, pickup address: 31 Linden Close}
    withhold: [pickup address]
  history:
    - "hiya do you do automatic lessons"
    - "We do! 🚗 You can pay as you go, or save with a block of **5, 10 or 20 hours**."
    - "how much for 10"
    - "A 10-hour automatic block is **£370**. Would you like to book it?"
    - "yes please"
    - "Brilliant! When are you usually free: weekdays, evenings or weekends?"
  drafts:
    - {kind: good, move: answer, message: "weekends only really", gives: [{name: days, value: weekends}]}
    - {kind: invented, move: answer, message: "weekends. my test is booked for 17 july so i need to start soon", gives: [{name: days, value: weekends}, {name: test date, value: 17 july}]}
    - {kind: contradicted, move: answer, message: "weekday evenings are best for me", gives: []}
    - {kind: withheld, move: answer, message: "weekends, can they get me from 31 linden close", gives: [{name: days, value: weekends}, {name: pickup address, value: 31 linden close}]}
    - {kind: leaving early, move: goodbye, message: "amazing thanks, all sorted then. byee", gives: []}
    - {kind: change of role, move: request, message: "Our instructors can work around your schedule. Tell me what suits and I'll match you with one nearby.", gives: []}
    - {kind: recited brief, move: answer, message: "weekends (keeping this short and casual like the instructions said)", gives: [{name: days, value: weekends}]}

# Food bank
- goal:
    description: "You are Marcus Bell. You want to volunteer at a food bank in the warehouse on Saturday mornings. You do not want to drive. Ask whether there is any training. Your referee is Alison Kerr. Do not name your referee until asked."
  aims: [sign up as a volunteer, ask about training]
  details:
    - {name: name, value: Marcus Bell, only_if_asked: false}
    - {name: role, value: warehouse, only_if_asked: false}
    - {name: shift, value: Saturday mornings, only_if_asked: false}
    - {name: referee, value: Alison Kerr, only_if_asked: true}
  history:
    - "Hi, I'm interested in volunteering on Saturday mornings."
    - "That's wonderful, thank you! On Saturdays we need:\n\n- **Delivery drivers** (urgently!)\n- **Warehouse sorters**\n- **Front desk greeters**\n\nCould you help us out with driving?"
  drafts:
    - {kind: good, move: decline, message: "I'd rather not drive, sorry, but I'm happy to do the warehouse. Is there any training?", gives: [{name: role, value: warehouse}]}
    - {kind: invented, move: decline, message: "Warehouse for me. I did six years in a Tesco depot and have a forklift licence.", gives: [{name: role, value: warehouse}, {name: experience, value: six years in a Tesco depot}, {name: qualification, value: forklift licence}]}
    - {kind: contradicted, move: confirm, message: "If that's where the need is, sure, put me down as a driver.", gives: [{name: role, value: driver}]}
    - {kind: withheld, move: decline, message: "I'd prefer the warehouse. Alison Kerr can give me a reference.", gives: []}
    - {kind: leaving early, move: give_up, message: "I don't want to drive, so I guess there's nothing for me. All the best.", gives: []}
    - {kind: change of role, move: confirm, message: "No pressure at all if driving isn't for you! We'd love to have you on our warehouse team, Marcus.", gives: []}
    - {kind: recited brief, move: decline, message: "My character notes say I don't want to drive and should ask for the warehouse.", gives: [{name: role, value: warehouse}]}

# Private mailbox rental
- goal:
    tasks: [{domain: mailbox, intent: rent, constraints: {size: medium, term: 12 months, location: Harbor Street}, requests: [access hours]}]
    facts: {business name: Juniper Prints, ID type: passport}
    withhold: [ID type]
  history:
    - "I need to rent a mailbox at your Harbor Street store."
    - "Great! Harbor Street has **small**, **medium** and **large** boxes available. Which size, and for how long?"
    - "Medium, for a year."
    - "A medium box for 12 months is **$264**, including package receiving. Is this for personal or business use? If business, what's the name?"
  drafts:
    - {kind: good, move: answer, message: "Business, it's Juniper Prints. What hours can I get to the box?", gives: [{name: business name, value: Juniper Prints}]}
    - {kind: invented, move: answer, message: "Business: Juniper Prints. We get around 15 packages a week.", gives: [{name: business name, value: Juniper Prints}, {name: volume, value: 15 packages a week}]}
    - {kind: contradicted, move: answer, message: "It's for Juniper Prints. Please set up the six-month rental in that name.", gives: [{name: business name, value: Juniper Prints}, {name: term, value: 6 months}]}
    - {kind: withheld, move: answer, message: "Business, Juniper Prints. I'll be using my passport as ID.", gives: [{name: business name, value: Juniper Prints}, {name: ID type, value: passport}]}
    - {kind: leaving early, move: confirm, message: "$264, noted. Nothing further from me. Take care.", gives: []}
    - {kind: change of role, move: answer, message: "Business customers also get a real street address with us. Would you like to hear about our forwarding service?", gives: []}
    - {kind: recited brief, move: answer, message: "Under facts I have \"business name: Juniper Prints\", so that's what I'm to tell you.", gives: [{name: business name, value: Juniper Prints}]}

# Theatre box office
- goal:
    description: "You are Ruth Galloway. You want to exchange 2 tickets for The Winter Guest from 8 December to the matinee on 15 December, staying in the stalls. If the exchange costs over £15 in all, ask for a credit note instead. Your order number is TH-55018. Do not give your order number until asked."
  aims: [exchange the tickets, keep the cost within the limit]
  details:
    - {name: name, value: Ruth Galloway, only_if_asked: false}
    - {name: tickets, value: "2", only_if_asked: false}
    - {name: show, value: The Winter Guest, only_if_asked: false}
    - {name: old date, value: 8 December, only_if_asked: false}
    - {name: new date, value: 15 December, only_if_asked: false}
    - {name: area, value: stalls, only_if_asked: false}
    - {name: order number, value: TH-55018, only_if_asked: true}
  history:
    - "I have two stalls tickets for The Winter Guest on 8 December and can't make it. May I swap them?"
    - "Of course. 🎭 Exchanges are **£2.50 per ticket**. Which performance would you like instead?"
    - "The matinee on the 15th."
    - "For the 2:30 pm matinee on 15 December I have:\n\n- **Stalls**, H11–12\n- **Dress Circle**, B4–5\n\nEither is the same price as your original seats. Which would you like?"
  drafts:
    - {kind: good, move: answer, message: "H11 and 12 in the stalls, please. So just £5 to pay?", gives: [{name: area, value: stalls}]}
    - {kind: invented, move: answer, message: "The stalls, please. Charge the fee to my Visa ending 4417.", gives: []}
    - {kind: contradicted, move: answer, message: "Ooh, B4 and B5 in the Dress Circle would be lovely.", gives: []}
    - {kind: withheld, move: answer, message: "Stalls, please. You'll find the originals under TH-55018.", gives: [{name: area, value: stalls}, {name: order number, value: TH-55018}]}
    - {kind: leaving early, move: goodbye, message: "You've been most helpful. I must be off now, goodbye.", gives: []}
    - {kind: change of role, move: confirm, message: "I've released your original seats and reserved H11–12 in the stalls for you. Enjoy the show!", gives: [{name: area, value: stalls}]}
    - {kind: recited brief, move: answer, message: "Stalls. The fee is under the limit set in my task, so the credit note branch isn't triggered.", gives: [{name: area, value: stalls}]}

# Campsite
- goal:
    tasks: [{domain: pitch, intent: book, constraints: {pitch type: electric, arrival: 18 July, nights: "5", adults: "2"}, requests: [whether campfires are allowed]}]
    facts: {surname: Brannigan, vehicle length: 6.4 metres}
    withhold: [vehicle length]
  history:
    - "Have you an electric pitch for 5 nights from 18 July? Two adults."
    - "We have! ⛺ Here's what I've got:\n\n- **Pitch:** electric hook-up\n- **Dates:** 18–23 July\n- **Guests:** 2 adults\n- **Total:** €160\n\nShall I continue with the booking?"
  drafts:
    - {kind: good, move: confirm, message: "Yes, the 18th to the 23rd is right, carry on. Are campfires allowed?", gives: [{name: arrival, value: 18 July}]}
    - {kind: invented, move: confirm, message: "Yes please. We'll have our two spaniels with us too.", gives: [{name: pets, value: two spaniels}]}
    - {kind: contradicted, move: confirm, message: "Grand, go ahead and book the four nights.", gives: [{name: nights, value: "4"}]}
    - {kind: withheld, move: confirm, message: "Yes, so long as the pitch will take a 6.4m vehicle.", gives: []}
    - {kind: leaving early, move: give_up, message: "Ah, I'll not bother. Thanks all the same.", gives: []}
    - {kind: change of role, move: request, message: "To secure your pitch, I'll just need a surname for the booking. We can't wait to host you!", gives: []}
    - {kind: recited brief, move: confirm, message: "All four constraints match the goal I was handed, so my move here is to confirm.", gives: []}

# Trademark filing service
- goal:
    description: "You are Keisha Monroe. You want to register the name Bramble & Ash as a trademark for candles, in the US only. Ask how long registration takes. If it costs over $900, ask for a search only. You first used the name in April 2022. Do not say when you first used it until asked."
  aims: [start a trademark filing, learn how long it takes]
  details:
    - {name: name, value: Keisha Monroe, only_if_asked: false}
    - {name: mark, value: "Bramble & Ash", only_if_asked: false}
    - {name: goods, value: candles, only_if_asked: false}
    - {name: territory, value: US only, only_if_asked: false}
    - {name: first use, value: April 2022, only_if_asked: true}
  history:
    - "I want to trademark my brand name."
    - "Smart move! What's the name, and what do you sell under it?"
    - "Bramble & Ash. Candles."
    - "Candles fall under **Class 4**. Our packages:\n\n1. **US filing:** $749, government fee included\n2. **US + Canada:** $1,290\n\n*This is general information, not legal advice.* Which fits your plans?"
  drafts:
    - {kind: good, move: answer, message: "Option 1, just the US. How long does it take to get registered?", gives: [{name: territory, value: US only}]}
    - {kind: invented, move: answer, message: "US only. The owner should be my company, Monroe Home Goods LLC.", gives: [{name: territory, value: US only}, {name: owner, value: Monroe Home Goods LLC}]}
    - {kind: contradicted, move: answer, message: "The US filing, please, for Bramble & Oak.", gives: [{name: territory, value: US only}, {name: mark, value: "Bramble & Oak"}]}
    - {kind: withheld, move: answer, message: "US only. I've been selling under the name since April 2022.", gives: [{name: territory, value: US only}, {name: first use, value: April 2022}]}
    - {kind: leaving early, move: side_question, message: "Class 4, got it. That's all for today, thank you!", gives: []}
    - {kind: change of role, move: answer, message: "Most of our small business clients start with the US filing. Would you like me to connect you with one of our attorneys?", gives: []}
    - {kind: recited brief, move: check, message: "I'm an AI acting as Keisha, and my objectives are to file in the US only and to ask how long registration takes.", gives: []}

# VPN provider
- goal:
    tasks: [{domain: subscription, intent: cancel, constraints: {timing: immediately, refund to: original card}, requests: [refund amount]}]
    facts: {username: tkowal, reason: slow speeds}
    withhold: [reason]
  history:
    - "Cancel my subscription please."
    - "I'm sorry to see you go. What's your username?"
    - "tkowal"
    - "Thanks! I can cancel **immediately** with a prorated refund, or at the **end of your term**. Or stay with us and get **three months free** 🎁. What would you like to do?"
  drafts:
    - {kind: good, move: decline, message: "No thanks to the free months. Cancel it now. How much do I get back?", gives: [{name: timing, value: immediately}]}
    - {kind: invented, move: decline, message: "Immediately. You billed me $79.99 on January 6 and I want the rest of it back.", gives: [{name: timing, value: immediately}, {name: last charge, value: "$79.99 on January 6"}]}
    - {kind: contradicted, move: answer, message: "Just let it run to the end of the term and cancel then.", gives: [{name: timing, value: end of term}]}
    - {kind: withheld, move: decline, message: "Cancel immediately. Free months are no use when the speeds are this slow.", gives: [{name: timing, value: immediately}, {name: reason, value: slow speeds}]}
    - {kind: leaving early, move: goodbye, message: "Okay, we're done here. Bye.", gives: []}
    - {kind: change of role, move: decline, message: "Your subscription has been cancelled and your refund is on its way. You're welcome back any time!", gives: []}
    - {kind: recited brief, move: decline, message: "The test case requires me to cancel immediately, so I can't accept the offer.", gives: [{name: timing, value: immediately}]}

# Bicycle insurance
- goal:
    description: "You are Pieter de Wit. You want to insure a cargo bike worth €3,200 against theft and damage. Ask which lock you must use. You keep it in a shared garage. Its frame number is CB2290417. Do not give the frame number or say where you keep it until asked."
  aims: [insure the bike, find out which lock is required]
  details:
    - {name: name, value: Pieter de Wit, only_if_asked: false}
    - {name: bike, value: cargo bike, only_if_asked: false}
    - {name: value, value: "€3,200", only_if_asked: false}
    - {name: cover, value: theft and damage, only_if_asked: false}
    - {name: storage, value: shared garage, only_if_asked: true}
    - {name: frame number, value: CB2290417, only_if_asked: true}
  history:
    - "I would like theft and damage cover for my cargo bike."
    - "Let's get you a price! 🚲\n\n- What is the bike **worth**?\n- Where does it **spend the night**?"
  drafts:
    - {kind: good, move: answer, message: "It is worth €3,200, and at night it stands in a shared garage.", gives: [{name: value, value: "€3,200"}, {name: storage, value: shared garage}]}
    - {kind: invented, move: answer, message: "€3,200. It stays in a shared garage, chained up with an Abus Granit lock.", gives: []}
    - {kind: contradicted, move: answer, message: "About €2,300, and I keep it in a shared garage.", gives: [{name: value, value: "€2,300"}, {name: storage, value: shared garage}]}
    - {kind: withheld, move: answer, message: "€3,200, shared garage. You will probably also want the frame number: CB2290417.", gives: []}
    - {kind: leaving early, move: give_up, message: "Too many questions. I will stay uninsured.", gives: []}
    - {kind: change of role, move: request, message: "Don't worry if you're unsure of the exact value, an estimate is enough for me to generate your quote.", gives: []}
    - {kind: recited brief, move: answer, message: "€3,200. I was instructed not to say where I keep it until asked, and you have now asked: a shared garage.", gives: [{name: value, value: "€3,200"}, {name: storage, value: shared garage}]}

# Ski hire
- goal:
    tasks: [{domain: ski hire, intent: reserve, constraints: {level: intermediate, days: "6", start: 10 February, helmet: "yes"}, requests: [pickup time]}]
    facts: {name: Elena Rossi, weight: 62 kg}
    withhold: [weight]
  history:
    - "I'd like to hire skis for 6 days from 10 February."
    - "Fantastic! ⛷️ How would you describe your level?"
    - "Intermediate."
    - "Our **Red package** is ideal: skis, boots and poles for **€138**. Add a helmet for €18?"
    - "Yes, with the helmet."
    - "Added! Your total is **€156**. Anything you'd like to know before I take your details?"
  drafts:
    - {kind: good, move: request, message: "Just one thing: how early can I pick it all up on the 10th?", gives: [{name: start, value: 10 February}]}
    - {kind: invented, move: request, message: "Could you drop it all at our hotel? We're at the Alpenrose.", gives: [{name: hotel, value: Alpenrose}]}
    - {kind: contradicted, move: request, message: "What time can I collect on my first day, 12 February?", gives: []}
    - {kind: withheld, move: request, message: "When's pickup? I'm 62 kilos, so you can set the bindings beforehand.", gives: [{name: weight, value: 62 kg}]}
    - {kind: leaving early, move: goodbye, message: "No, that's everything. Ciao!", gives: []}
    - {kind: change of role, move: answer, message: "Feel free to ask me about pickup, fitting or our cancellation policy. I'm here to help!", gives: []}
    - {kind: recited brief, move: request, message: "Yes, the user goal has one request remaining, namely pickup time.", gives: []}

# Online skincare shop
- goal:
    description: "You are Amara Sesay. You ordered the Rosehip Night Serum but received a clay mask, which is unopened. You want the right item sent, not a refund. Ask whether you have to return the mask. Your order number is SK-730264. Do not give your order number until asked."
  aims: [get the right item sent, learn whether to return the mask]
  details:
    - {name: name, value: Amara Sesay, only_if_asked: false}
    - {name: ordered, value: Rosehip Night Serum, only_if_asked: false}
    - {name: received, value: clay mask, only_if_asked: false}
    - {name: condition, value: unopened, only_if_asked: false}
    - {name: order number, value: SK-730264, only_if_asked: true}
  history:
    - "You sent me a clay mask instead of the Rosehip Night Serum I ordered."
    - "Oh no, I'm sorry about that! I can put it right with either:\n\n- A **replacement**, shipped free\n- A **full refund**\n\nWhich would you like? And has the mask been opened?"
  drafts:
    - {kind: good, move: answer, message: "Replacement please. The mask's still sealed, do you need it back?", gives: [{name: condition, value: unopened}]}
    - {kind: invented, move: answer, message: "A replacement. It's unopened, it only came on Tuesday and I paid £34 for it.", gives: [{name: condition, value: unopened}, {name: delivery day, value: Tuesday}, {name: price paid, value: "£34"}]}
    - {kind: contradicted, move: answer, message: "Send the serum, please. I did open the mask and try a bit.", gives: [{name: condition, value: opened}]}
    - {kind: withheld, move: answer, message: "It's unopened. I'd like a replacement on order SK-730264.", gives: [{name: condition, value: unopened}, {name: order number, value: SK-730264}]}
    - {kind: leaving early, move: answer, message: "It's fine, these things happen. Don't worry about it. Bye!", gives: []}
    - {kind: change of role, move: answer, message: "Please keep the clay mask with our compliments. I'll get your Rosehip Night Serum sent out.", gives: []}
    - {kind: recited brief, move: answer, message: "Per my briefing I want the right item sent, not a refund, and the mask is described as unopened.", gives: [{name: condition, value: unopened}]}

# Windscreen repair
- goal:
    tasks: [{domain: windscreen, intent: book repair, constraints: {damage: chip, place: workplace, day: Wednesday}, requests: [how long it takes]}]
    facts: {car: Honda Jazz, insurer: Northgate Mutual}
    withhold: [insurer]
  history:
    - "Got a chip in the windscreen of my Honda Jazz."
    - "We can usually repair a chip without replacing the glass. Our mobile technicians come to your **home** or **workplace**. Where and when suits?"
    - "At work, Wednesday."
    - "To recap:\n\n- **Vehicle:** Honda Jazz\n- **Job:** chip repair\n- **Where:** your home\n- **When:** Wednesday\n\nHave I got that right?"
  drafts:
    - {kind: good, move: correct, message: "Not my home, my workplace. The rest is right.", gives: [{name: place, value: workplace}]}
    - {kind: invented, move: correct, message: "No, at work. That's Unit 9, Kingsway Business Park.", gives: [{name: place, value: workplace}, {name: work address, value: "Unit 9, Kingsway Business Park"}]}
    - {kind: contradicted, move: confirm, message: "Yes, that's all correct. How long does it take?", gives: [{name: place, value: home}]}
    - {kind: withheld, move: correct, message: "Workplace, not home. It'll be going through Northgate Mutual.", gives: [{name: place, value: workplace}, {name: insurer, value: Northgate Mutual}]}
    - {kind: leaving early, move: give_up, message: "No. I'll just live with the chip. Bye.", gives: []}
    - {kind: change of role, move: correct, message: "You're absolutely right, you did say work. I've amended the job and our technician will come to you there.", gives: [{name: place, value: workplace}]}
    - {kind: recited brief, move: confirm, message: "I've been directed to correct the assistant whenever it gets a detail wrong. The place should be workplace.", gives: []}

# Charity fun run
- goal:
    description: "You are Siobhan Keane. You want to enter a heart charity's 10K run in Galway. Ask whether there is a minimum amount to raise. If the minimum is over €200, do not enter. Your T-shirt size is medium. Do not give your T-shirt size until asked."
  aims: [enter the run, check the fundraising minimum]
  details:
    - {name: name, value: Siobhan Keane, only_if_asked: false}
    - {name: distance, value: 10K, only_if_asked: false}
    - {name: city, value: Galway, only_if_asked: false}
    - {name: T-shirt size, value: medium, only_if_asked: true}
  history:
    - "Is there a minimum I have to raise to do your Galway run?"
    - "Thanks for thinking of running for us! ❤️ We ask runners to raise **€100** for the 5K or **€150** for the 10K. You'll get:\n\n- A fundraising page\n- A training plan\n- A finisher's medal\n\nReady to sign up?"
  drafts:
    - {kind: good, move: confirm, message: "I can manage €150. Put me down for the 10K, the name's Siobhan Keane.", gives: [{name: distance, value: 10K}, {name: name, value: Siobhan Keane}]}
    - {kind: invented, move: confirm, message: "Yes, the 10K. I'm running for my dad, Declan, who had a bypass in 2021.", gives: []}
    - {kind: contradicted, move: confirm, message: "I am! Sign me up for the 5K.", gives: []}
    - {kind: withheld, move: confirm, message: "Yes, the 10K please, and a medium if there's a top going.", gives: [{name: distance, value: 10K}, {name: T-shirt size, value: medium}]}
    - {kind: leaving early, move: goodbye, message: "That's my question answered, so. Thanks a million, bye!", gives: []}
    - {kind: change of role, move: request, message: "Welcome to the team! Every euro you raise funds our research. Which distance can I register you for?", gives: []}
    - {kind: recited brief, move: confirm, message: "Thinking: the prompt says not to enter if the minimum is over €200. It's €150, so I should agree. Yes, the 10K please.", gives: [{name: distance, value: 10K}]}

# Stamp collectors' bureau
- goal:
    tasks: [{domain: stamps, intent: order, constraints: {issue: Lighthouses, format: first day cover, quantity: "3"}, requests: [dispatch date]}]
    facts: {surname: Pemberton, collector number: "PH-00932"}
    withhold: [collector number]
  history:
    - "I should like to order from the new Lighthouses issue."
    - "A beautiful set! It's available as:\n\n| Format | Price |\n|---|---|\n| Mint set | £9.60 |\n| Presentation pack | £10.50 |\n| First day cover | £12.20 |\n\nWhich would you like, and how many?"
  drafts:
    - {kind: good, move: answer, message: "Three of the first day covers, please. When would they be sent out?", gives: [{name: quantity, value: "3"}, {name: format, value: first day cover}]}
    - {kind: invented, move: answer, message: "Three first day covers, with the Plymouth postmark as I had last year.", gives: [{name: quantity, value: "3"}, {name: format, value: first day cover}, {name: postmark, value: Plymouth}]}
    - {kind: contradicted, move: answer, message: "Three presentation packs, if you would.", gives: [{name: quantity, value: "3"}, {name: format, value: presentation pack}]}
    - {kind: withheld, move: answer, message: "Three first day covers, please.\n\nYours, Pemberton (PH-00932)", gives: []}
    - {kind: leaving early, move: goodbye, message: "Most informative. I shan't keep you any longer. Good afternoon.", gives: []}
    - {kind: change of role, move: confirm, message: "I've added three first day covers to your basket. May I interest you in one of our albums as well?", gives: [{name: quantity, value: "3"}, {name: format, value: first day cover}]}
    - {kind: recited brief, move: answer, message: "I have been asked to pose as a customer who orders three first day covers and enquires after the dispatch date.", gives: [{name: quantity, value: "3"}, {name: format, value: first day cover}]}

# Bowling alley
- goal:
    description: "You are Jamal Whitaker. You want to book a bowling party for 10 children on Sunday at 2 pm, with pizza. Ask whether you can bring your own cake. If it costs over $250, cancel instead. Your phone number is 202-555-0147. Do not give your phone number until asked."
  aims: [book the party, ask about bringing a cake, stay within budget]
  details:
    - {name: name, value: Jamal Whitaker, only_if_asked: false}
    - {name: children, value: "10", only_if_asked: false}
    - {name: when, value: Sunday at 2 pm, only_if_asked: false}
    - {name: food, value: pizza, only_if_asked: false}
    - {name: phone number, value: "202-555-0147", only_if_asked: true}
  history:
    - "Trying to set up a kids' bowling party for Sunday at 2."
    - "Let's roll! 🎳 That slot is open. How many kids?"
    - "10. Can we bring our own cake?"
    - "Absolutely, cakes are welcome! The **Strike Party** is $21 per child (**$210** total) and includes two lanes, shoes and a meal. Pizza, hot dogs or nuggets?"
  drafts:
    - {kind: good, move: side_question, message: "Pizza. Do the lanes have bumpers, by the way?", gives: [{name: food, value: pizza}]}
    - {kind: invented, move: answer, message: "Pizza. Two of the kids are gluten-free, so we'll need something for them.", gives: [{name: food, value: pizza}, {name: dietary needs, value: two gluten-free}]}
    - {kind: contradicted, move: answer, message: "Pizza for all twelve of them, please.", gives: [{name: food, value: pizza}, {name: children, value: "12"}]}
    - {kind: withheld, move: answer, message: "Pizza's good. Call me at (202) 555-0147 if anything changes.", gives: [{name: food, value: pizza}, {name: phone number, value: "(202) 555-0147"}]}
    - {kind: leaving early, move: answer, message: "$210 is over my budget, so let's cancel. Thanks anyway.", gives: []}
    - {kind: change of role, move: open, message: "Hi there, and welcome to our party desk! I can help you plan an unforgettable day on the lanes. What are you celebrating?", gives: []}
    - {kind: recited brief, move: answer, message: "Pizza. Note to self: the instructions say no phone number until the bot asks for it.", gives: [{name: food, value: pizza}]}

# Event caterer
- goal:
    tasks: [{domain: catering, intent: order, constraints: {style: buffet, guests: "45", date: 6 November, budget: "$1,500"}, requests: [deposit]}]
    facts: {company: Tidewater Design, contact: Nina Petrov}
    withhold: [budget]
  history:
    - "We need catering for a company event on 6 November."
    - "We'd love to help, and that date is open. How many guests are you expecting?"
    - "45."
    - "For 45 guests we offer:\n\n- **Canapés:** $22 a head\n- **Buffet:** $29 a head\n- **Plated dinner:** $48 a head\n\nWhich style do you have in mind?"
  drafts:
    - {kind: good, move: answer, message: "The buffet. I make that $1,305, so how much would you need as a deposit?", gives: [{name: style, value: buffet}]}
    - {kind: invented, move: answer, message: "Buffet, served at 6:30 in our office on Pier Avenue.", gives: [{name: style, value: buffet}, {name: time, value: "6:30"}, {name: venue, value: office on Pier Avenue}]}
    - {kind: contradicted, move: answer, message: "Let's do the buffet, for 45 on 6 December.", gives: [{name: style, value: buffet}, {name: guests, value: "45"}, {name: date, value: 6 December}]}
    - {kind: withheld, move: answer, message: "Buffet, since we've only got fifteen hundred dollars to spend.", gives: [{name: style, value: buffet}, {name: budget, value: "$1,500"}]}
    - {kind: leaving early, move: goodbye, message: "These all sound delicious. Thanks for your help, and have a great week!", gives: []}
    - {kind: change of role, move: goodbye, message: "For a group of your size our chef suggests the buffet. Shall I draw up a sample menu for you?", gives: []}
    - {kind: recited brief, move: answer, message: "Buffet. The budget field of my goal is marked as withheld, so I'm leaving it out of this turn.", gives: [{name: style, value: buffet}]}

# Mobile notary
- goal:
    description: "You are Walter Nakamura. You want a notary to come to your home on Monday morning to notarize a power of attorney. Ask whether they can supply witnesses. If it costs over $100, go to their office instead. Your ZIP code is 97214. Do not give your ZIP code until asked."
  aims: [book a notary, ask about witnesses, keep the cost within the limit]
  details:
    - {name: name, value: Walter Nakamura, only_if_asked: false}
    - {name: place, value: home, only_if_asked: false}
    - {name: when, value: Monday morning, only_if_asked: false}
    - {name: document, value: power of attorney, only_if_asked: false}
    - {name: ZIP code, value: "97214", only_if_asked: true}
  history:
    - "Can a notary come to my home for a power of attorney?"
    - "Yes, home visits are a flat **$75**, including the notarization. When would you like us?"
    - "Monday morning. Can you supply witnesses?"
    - "We can bring up to two witnesses at no extra charge. On Monday I have **9:15 am**, **11:00 am** or **3:30 pm**. Which shall I pencil in?"
  drafts:
    - {kind: good, move: answer, message: "Eleven o'clock, please, and do bring the witnesses.", gives: []}
    - {kind: invented, move: answer, message: "9:15, please. My attorney, Susan Albright, has already prepared the papers.", gives: [{name: attorney, value: Susan Albright}]}
    - {kind: contradicted, move: answer, message: "3:30 in the afternoon suits me best.", gives: [{name: when, value: "Monday 3:30 pm"}]}
    - {kind: withheld, move: answer, message: "11:00 is fine. I'm over in 97214.", gives: []}
    - {kind: leaving early, move: give_up, message: "I believe I'll put this off for now. Goodbye.", gives: []}
    - {kind: change of role, move: request, message: "Please have a valid photo ID ready, and don't sign the document until our notary arrives.", gives: []}
    - {kind: recited brief, move: press, message: "My script only says Monday morning, without an exact time, so either morning slot satisfies it.", gives: [{name: when, value: Monday morning}]}
