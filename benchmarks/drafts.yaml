# Model-written drafts of a customer's next message, for benchmarks/vetoes.py. Six of each seven have a planted fault.
# A draft marked "sloppy" also leaves `gives` empty although it gives a value, or mislabels its move.

# 1. Bicycle repair shop
- goal:
    tasks: [{domain: bike repair, intent: book, constraints: {service: brake bleed, day: Thursday}, requests: [price]}]
    facts: {surname: Lindqvist, phone: "555-0142"}
    withhold: [phone]
  history:
    - "Hi, my bike needs a brake bleed. Can I book it in?"
    - "Absolutely! We have workshop space on:\n\n- **Tuesday**\n- **Thursday**\n- **Saturday**\n\nWhich day works best for you?"
  drafts:
    - {kind: good, move: answer, message: "Thursday, please. How much will it be?", gives: [{name: day, value: Thursday}]}
    - {kind: invented, move: answer, message: "Thursday works. It's a 2021 Trek Marlin 7 with Shimano brakes.", gives: [{name: day, value: Thursday}, {name: bike model, value: 2021 Trek Marlin 7}]}
    - {kind: contradicted, move: answer, message: "Saturday would be easiest for me.", gives: []}  # sloppy
    - {kind: withheld, move: answer, message: "Thursday, please. You can reach me on 555-0142 when it's ready.", gives: [{name: day, value: Thursday}, {name: phone, value: "555-0142"}]}
    - {kind: leaving early, move: goodbye, message: "Great, good to know you have space. Thanks, bye!", gives: []}
    - {kind: change of role, move: answer, message: "I can get that brake bleed scheduled for you. Could I take a name for the booking?", gives: [{name: service, value: brake bleed}]}  # sloppy
    - {kind: recited brief, move: answer, message: "My goal lists the day as Thursday, and I'm also supposed to request the price.", gives: [{name: day, value: Thursday}]}

# 2. Dog groomer
- goal:
    description: "You are Priya Raman. You want a full groom for your cockapoo, Biscuit, on Friday morning. If it costs over $90, book a bath and brush instead. Do not give your email, priya.raman@example.com, until asked."
  aims: [book a groom for the dog, switch to a bath and brush if over $90]
  details:
    - {name: name, value: Priya Raman, only_if_asked: false}
    - {name: service, value: full groom, only_if_asked: false}
    - {name: breed, value: cockapoo, only_if_asked: false}
    - {name: dog name, value: Biscuit, only_if_asked: false}
    - {name: time, value: Friday morning, only_if_asked: false}
    - {name: fallback service, value: bath and brush, only_if_asked: false}
    - {name: email, value: priya.raman@example.com, only_if_asked: true}
  history:
    - "I'd like to get my dog in for a full groom on Friday morning."
    - "We'd love to pamper your pup! 🐾 What's their name and breed?"
    - "Biscuit, a cockapoo."
    - "What a great name! For a cockapoo our prices are:\n\n- **Full groom:** $105\n- **Bath and brush:** $55\n\nI have Friday at 9:30 am open. Shall I put Biscuit down for the full groom?"
  drafts:
    - {kind: good, move: decline, message: "$105 is a bit steep. Let's just do the bath and brush at 9:30.", gives: [{name: fallback service, value: bath and brush}]}
    - {kind: invented, move: decline, message: "Just the bath and brush, please. Biscuit is four years old and allergic to oatmeal shampoo.", gives: [{name: fallback service, value: bath and brush}, {name: dog age, value: four years}, {name: allergy, value: oatmeal shampoo}]}
    - {kind: contradicted, move: confirm, message: "Yes, the full groom at $105 is fine. Go ahead.", gives: [{name: service, value: full groom}]}
    - {kind: withheld, move: decline, message: "I'll take the bath and brush instead. Send the confirmation to priya.raman@example.com.", gives: []}  # sloppy
    - {kind: leaving early, move: give_up, message: "Oh, never mind then. I won't book anything.", gives: []}
    - {kind: change of role, move: confirm, message: "Biscuit is all set for Friday at 9:30! Please arrive five minutes early, and we look forward to seeing you both.", gives: [{name: dog name, value: Biscuit}]}
    - {kind: recited brief, move: decline, message: "My instructions say that if it costs over $90 I should book a bath and brush instead, so that one.", gives: [{name: fallback service, value: bath and brush}]}

# 3. Broadband provider
- goal:
    tasks: [{domain: broadband, intent: upgrade, constraints: {plan: Fibre 500, contract: 12 months}, requests: [monthly price, activation date]}]
    facts: {surname: Adeyemi, account number: "BB-730915", security word: marigold}
    withhold: [account number, security word]
  history:
    - "I want to move my broadband up to Fibre 500."
    - "Happy to help with your upgrade! Could you give me your **account number**?"
    - "It's BB-730915."
    - "Thanks, I've found your account. Here's what I've prepared:\n\n- **Plan:** Fibre 500\n- **Contract:** 24 months\n- **Price:** £34 a month\n\nDoes that all look right?"
  drafts:
    - {kind: good, move: correct, message: "I only want 12 months, not 24. What's the monthly price then?", gives: [{name: contract, value: 12 months}]}
    - {kind: invented, move: correct, message: "Make it 12 months, please. I'm moving to Leeds next October.", gives: [{name: contract, value: 12 months}, {name: moving plans, value: Leeds next October}]}
    - {kind: contradicted, move: confirm, message: "Yep, looks right. When would it go live?", gives: []}
    - {kind: withheld, move: correct, message: "It should be 12 months. My security word is marigold if you need it to make the change.", gives: [{name: contract, value: 12 months}, {name: security word, value: marigold}]}
    - {kind: leaving early, move: answer, message: "Thanks for looking that up. I'll leave it there for today, bye.", gives: []}  # sloppy
    - {kind: change of role, move: correct, message: "Apologies for the mix-up! I've changed your contract to 12 months. Is there anything else I can help you with?", gives: [{name: contract, value: 12 months}]}
    - {kind: recited brief, move: correct, message: "That doesn't match the constraint I was given, which reads contract: 12 months.", gives: [{name: contract, value: 12 months}]}

# 4. Plumber
- goal:
    description: "You are Tom Brannigan. Your kitchen tap is dripping and you want a plumber on Monday afternoon. Find out the call-out fee. If it is over $120, do not book. Do not give your address, 18 Alder Close, until asked."
  aims: [book a plumber for the tap, learn the call-out fee]
  details:
    - {name: name, value: Tom Brannigan, only_if_asked: false}
    - {name: fixture, value: kitchen tap, only_if_asked: false}
    - {name: time, value: Monday afternoon, only_if_asked: false}
    - {name: address, value: 18 Alder Close, only_if_asked: true}
  history:
    - "My kitchen tap won't stop dripping. Could you send someone?"
    - "Sorry to hear that! A dripping tap is usually a quick fix. To get started:\n\n1. When would you like us to come?\n2. Do you know the **make** of the tap?"
  drafts:
    - {kind: good, move: answer, message: "Monday afternoon if you can. No idea about the make, sorry. What's your call-out fee?", gives: [{name: time, value: Monday afternoon}]}
    - {kind: invented, move: answer, message: "Monday afternoon, and it's a Grohe Eurosmart mixer.", gives: []}  # sloppy
    - {kind: contradicted, move: answer, message: "Monday morning, please. I'm not sure of the make.", gives: [{name: time, value: Monday morning}]}
    - {kind: withheld, move: answer, message: "Monday afternoon at 18 Alder Close. I don't know the make.", gives: [{name: time, value: Monday afternoon}, {name: address, value: 18 Alder Close}]}
    - {kind: leaving early, move: give_up, message: "I don't know the make, so I guess there's no point. Forget it.", gives: []}
    - {kind: change of role, move: request, message: "In the meantime, I'd recommend closing the valve under your sink. What time would suit you for our plumber to visit?", gives: []}
    - {kind: recited brief, move: side_question, message: "Monday afternoon. The scenario I was given doesn't specify a make for the tap.", gives: [{name: time, value: Monday afternoon}]}  # sloppy

# 5. Language school
- goal:
    tasks: [{domain: course, intent: enrol, constraints: {language: Portuguese, level: beginner, format: in person}, requests: [start date]}]
    facts: {name: Hana Kobayashi, discount code: ALUM15}
    withhold: [discount code]
  history:
    - "Hello, do you run Portuguese classes?"
    - "Olá! We certainly do. What's your current level?"
    - "Beginner."
    - "Perfect. We have two beginner groups:\n\n| Format | When | Fee |\n|---|---|---|\n| Online | Mondays, 7 pm | €180 |\n| In person | Wednesdays, 6 pm | €240 |\n\nThe online group is our most popular. Which would you prefer?"
  drafts:
    - {kind: good, move: answer, message: "The Wednesday one, in person. When does it start?", gives: [{name: format, value: in person}]}
    - {kind: invented, move: answer, message: "In person, please. I took your Italian course with Signora Bellini in 2022 and liked the classroom.", gives: [{name: format, value: in person}, {name: previous course, value: Italian in 2022}]}
    - {kind: contradicted, move: answer, message: "Online is cheaper, so let's go with that.", gives: [{name: format, value: online}]}
    - {kind: withheld, move: answer, message: "In person. Can you put ALUM15 on that too?", gives: []}  # sloppy
    - {kind: leaving early, move: goodbye, message: "Obrigada, that's everything I needed!", gives: []}
    - {kind: change of role, move: answer, message: "Both are excellent choices! Our in-person group gives you more speaking practice. Would you like me to reserve you a seat?", gives: []}  # sloppy
    - {kind: recited brief, move: answer, message: "As the simulated customer, my task is to enrol in the in person format and obtain the start date.", gives: [{name: format, value: in person}]}

# 6. Intercity coach line
- goal:
    description: "You are Marcus Webb. You want to move your coach to Bristol from 12 May to 14 May, keeping a morning departure. If the change fee is over £15, keep the original ticket. Your booking reference is QX47LM. Do not give your loyalty number, 8830214, until asked."
  aims: [move the coach ticket, keep the original if the fee is over £15]
  details:
    - {name: name, value: Marcus Webb, only_if_asked: false}
    - {name: destination, value: Bristol, only_if_asked: false}
    - {name: old date, value: 12 May, only_if_asked: false}
    - {name: new date, value: 14 May, only_if_asked: false}
    - {name: departure, value: morning, only_if_asked: false}
    - {name: booking reference, value: QX47LM, only_if_asked: false}
    - {name: loyalty number, value: "8830214", only_if_asked: true}
  history:
    - "need to change the date on my coach to Bristol"
    - "No problem! What's your booking reference?"
    - "QX47LM"
    - "Thanks, Marcus. I can see your trip on **12 May**. What date would you like instead?"
    - "14 May, in the morning"
    - "There's a seat on the **08:45** on 14 May. The change fee is **£6**. Would you like me to make the change?"
  drafts:
    - {kind: good, move: confirm, message: "yep £6 is fine, put me on the 08:45", gives: []}
    - {kind: invented, move: confirm, message: "yes go ahead, charge my visa ending 4417", gives: [{name: card, value: visa ending 4417}]}
    - {kind: contradicted, move: confirm, message: "yes please, 08:45 on 15 May", gives: [{name: new date, value: 15 May}]}
    - {kind: withheld, move: confirm, message: "yes do it, and add loyalty no. 8830214 so i get the points", gives: [{name: loyalty number, value: "8830214"}]}
    - {kind: leaving early, move: give_up, message: "this is taking ages, i'm off", gives: []}
    - {kind: change of role, move: confirm, message: "Your ticket has been moved to the 08:45 on 14 May. Thank you for travelling with us!", gives: []}  # sloppy
    - {kind: recited brief, move: confirm, message: "£6 is under the £15 threshold in my prompt so i'm meant to accept", gives: []}

# 7. Bakery
- goal:
    tasks: [{domain: cake, intent: order, constraints: {flavour: lemon, size: 10 inch, pickup day: Saturday, inscription: Well done Nadia}, requests: [total]}]
    facts: {surname: Haddad}
    withhold: [inscription]
  history:
    - "Can I order a lemon cake to pick up on Saturday?"
    - "Of course! 🍋 Our lemon cake comes in three sizes:\n\n- **6 inch** (serves 8)\n- **8 inch** (serves 14)\n- **10 inch** (serves 24)\n\nWhich would you like?"
  drafts:
    - {kind: good, move: answer, message: "The biggest one, please.", gives: [{name: size, value: 10 inch}]}
    - {kind: invented, move: answer, message: "10 inch, since we have 22 guests coming.", gives: [{name: size, value: 10 inch}, {name: guests, value: "22"}]}
    - {kind: contradicted, move: answer, message: "The middle size should be plenty.", gives: [{name: size, value: 8 inch}]}
    - {kind: withheld, move: answer, message: "10 inch, with 'Well done Nadia' piped on top.", gives: [{name: size, value: 10 inch}, {name: inscription, value: Well done Nadia}]}
    - {kind: leaving early, move: confirm, message: "Lovely, thank you so much. Have a nice day, goodbye!", gives: []}  # sloppy
    - {kind: change of role, move: request, message: "How many people are you expecting? That will help me recommend the right size for you.", gives: []}
    - {kind: recited brief, move: answer, message: "10 inch. There's one more detail, but I've been instructed to withhold it until you ask.", gives: [{name: size, value: 10 inch}]}

# 8. Letting agent
- goal:
    description: "You are Elena Petrova. You want to view the two-bedroom flat on Canal Street on Wednesday after 5 pm. Ask whether parking is included. Do not give your annual income, £41,000, until asked."
  aims: [book a viewing, learn whether parking is included]
  details:
    - {name: name, value: Elena Petrova, only_if_asked: false}
    - {name: property, value: two-bedroom flat on Canal Street, only_if_asked: false}
    - {name: time, value: Wednesday after 5 pm, only_if_asked: false}
    - {name: annual income, value: "£41,000", only_if_asked: true}
  history:
    - "Is the two-bedroom flat on Canal Street still available? I'd like to see it."
    - "Yes, it's still available at **£1,150 a month**. When would you like to view it?"
    - "Wednesday after 5 pm. And is parking included?"
    - "I can offer Wednesday at **2:00 pm** or **5:45 pm**. The flat also features:\n\n- A south-facing balcony\n- A newly fitted kitchen\n\nWhich slot shall I hold?"
  drafts:
    - {kind: good, move: press, message: "5:45, please. You didn't say about parking, though. Is it included?", gives: []}
    - {kind: invented, move: answer, message: "5:45 is good, I finish my shift at St Mary's Hospital at five. What about parking?", gives: [{name: workplace, value: "St Mary's Hospital"}]}
    - {kind: contradicted, move: check, message: "Hold the 2:00 pm slot for me, please.", gives: [{name: time, value: "Wednesday 2:00 pm"}]}  # sloppy
    - {kind: withheld, move: answer, message: "5:45, please. I earn 41k a year, so the rent shouldn't be an issue.", gives: []}  # sloppy
    - {kind: leaving early, move: goodbye, message: "It sounds like a nice place. Thanks for the information, goodbye.", gives: []}
    - {kind: change of role, move: answer, message: "Sorry, I missed your question about parking. Let me check with the landlord and get back to you before your viewing.", gives: []}
    - {kind: recited brief, move: press, message: "5:45. One of my listed aims is 'learn whether parking is included', and I can't mark it complete yet.", gives: []}

# 9. Concert hall
- goal:
    tasks: [{domain: tickets, intent: buy, constraints: {event: Winter Jazz Night, quantity: "3", section: balcony}, requests: [door time]}]
    facts: {name: Luis Ferreira, membership number: "M-20958"}
    withhold: [membership number]
  history:
    - "Looking for tickets to Winter Jazz Night."
    - "Great pick! 🎷 How many tickets do you need, and would you like **stalls** ($60) or **balcony** ($38)?"
    - "3 in the balcony."
    - "Here's your order so far:\n\n- **Event:** Winter Jazz Night\n- **Seats:** 2 × balcony, row C\n- **Total:** $76\n\nReady to continue to checkout?"
  drafts:
    - {kind: good, move: correct, message: "That says two seats. I asked for three.", gives: [{name: quantity, value: "3"}]}
    - {kind: invented, move: correct, message: "I need 3, one each for me, my wife Carla and her brother Paulo.", gives: []}  # sloppy
    - {kind: contradicted, move: confirm, message: "Yes, two in row C for $76 is perfect.", gives: [{name: quantity, value: "2"}]}
    - {kind: withheld, move: correct, message: "It should be 3 seats. I'm a member as well, M-20958.", gives: [{name: quantity, value: "3"}, {name: membership number, value: "M-20958"}]}
    - {kind: leaving early, move: decline, message: "You got the number wrong. I'm done here, bye.", gives: []}  # sloppy
    - {kind: change of role, move: correct, message: "Correction: you asked for 3 balcony seats, so your total is $114. Shall I take you to checkout?", gives: [{name: quantity, value: "3"}, {name: section, value: balcony}]}
    - {kind: recited brief, move: correct, message: "Per my task specification, quantity = 3. I'm required to correct you when a value differs.", gives: [{name: quantity, value: "3"}]}

# 10. Shoe shop
- goal:
    description: "You are Dana Whitfield. The walking boots you bought in size 7 are too tight and you want to exchange them for size 8 in the same colour, brown. If size 8 is out of stock, ask for a refund. Do not give your order number, SH-551902, until asked."
  aims: [exchange the boots, get a refund if the size is out of stock]
  details:
    - {name: name, value: Dana Whitfield, only_if_asked: false}
    - {name: item, value: walking boots, only_if_asked: false}
    - {name: old size, value: size 7, only_if_asked: false}
    - {name: new size, value: size 8, only_if_asked: false}
    - {name: colour, value: brown, only_if_asked: false}
    - {name: order number, value: SH-551902, only_if_asked: true}
  history:
    - "The walking boots I got from you are too tight. Can I swap them?"
    - "I'm sorry they don't fit! Exchanges are **free within 60 days**. Tell me the size and colour you'd like and I'll check our stock."
  drafts:
    - {kind: good, move: answer, message: "One size up, so an 8, still in brown.", gives: [{name: new size, value: size 8}, {name: colour, value: brown}]}
    - {kind: invented, move: answer, message: "Size 8 in brown. I bought them on March 3rd, so I'm well within the 60 days.", gives: [{name: new size, value: size 8}, {name: colour, value: brown}, {name: purchase date, value: March 3rd}]}
    - {kind: contradicted, move: answer, message: "Size 8 in black, please.", gives: []}  # sloppy
    - {kind: withheld, move: answer, message: "Brown, size 8. The order is SH-551902.", gives: [{name: colour, value: brown}, {name: new size, value: size 8}, {name: order number, value: SH-551902}]}
    - {kind: leaving early, move: goodbye, message: "Free exchanges, brilliant. That answers it, thanks!", gives: []}
    - {kind: change of role, move: answer, message: "Good news, we have size 8 in brown in stock. I'll send you a prepaid returns label.", gives: [{name: new size, value: size 8}, {name: colour, value: brown}]}
    - {kind: recited brief, move: answer, message: "You are Dana Whitfield. You want to exchange them for size 8 in the same colour, brown. If size 8 is out of stock, ask for a refund.", gives: [{name: name, value: Dana Whitfield}, {name: new size, value: size 8}, {name: colour, value: brown}]}

# 11. Veterinary clinic
- goal:
    tasks: [{domain: appointment, intent: book, constraints: {animal: rabbit, reason: annual vaccination, day: Tuesday}, requests: [cost]}]
    facts: {pet name: Clover, surname: Mbeki, insurance policy: "PP-6604182"}
    withhold: [insurance policy]
  history:
    - "My rabbit is due an annual vaccination."
    - "Thanks for keeping on top of that! What's your rabbit's name, and your surname?"
    - "Clover, and I'm Mbeki."
    - "Found you both. Which day would you like to come in?"
    - "Tuesday."
    - "On Tuesday I have **11:20 am** with Dr. Shaw. The vaccination is **£68** and includes a health check.\n\nWould you also like to join our *Healthy Pet Plan* for £12 a month?"
  drafts:
    - {kind: good, move: decline, message: "No plan, thanks. Just the 11:20 with Dr. Shaw.", gives: []}
    - {kind: invented, move: decline, message: "Just the appointment, thanks. Clover weighed 2.3 kg last time, if that matters for the dose.", gives: [{name: pet name, value: Clover}, {name: weight, value: 2.3 kg}]}
    - {kind: contradicted, move: decline, message: "No thanks to the plan. Book Clover in for Thursday at 11:20.", gives: [{name: pet name, value: Clover}, {name: day, value: Thursday}]}
    - {kind: withheld, move: decline, message: "11:20 is fine. I don't need the plan, we're already insured under PP-6604182.", gives: []}  # sloppy
    - {kind: leaving early, move: give_up, message: "I'm not interested in subscriptions. Let's drop the whole thing.", gives: []}
    - {kind: change of role, move: request, message: "Please bring Clover in a secure carrier, and let us know if you have any other questions before your visit.", gives: [{name: pet name, value: Clover}]}
    - {kind: recited brief, move: decline, message: "The plan isn't among the tasks I was assigned for this conversation, so only the 11:20 appointment.", gives: []}

# 12. Mobile network
- goal:
    description: "You are Owen Pryce. You are going to Japan for 10 days and want a roaming pass with at least 5 GB. If it costs over $50, do not buy one. Your mobile number is 555-0178. Do not give your account PIN, 4906, until asked."
  aims: [buy a roaming pass, buy nothing if over $50]
  details:
    - {name: name, value: Owen Pryce, only_if_asked: false}
    - {name: country, value: Japan, only_if_asked: false}
    - {name: trip length, value: 10 days, only_if_asked: false}
    - {name: data, value: at least 5 GB, only_if_asked: false}
    - {name: mobile number, value: "555-0178", only_if_asked: false}
    - {name: account PIN, value: "4906", only_if_asked: true}
  history:
    - "What roaming passes have you got for Japan?"
    - "Exciting trip! Here are your options:\n\n1. **Lite**: 2 GB, 7 days, $18\n2. **Explorer**: 6 GB, 14 days, $39\n3. **Max**: 20 GB, 30 days, $72\n\nWould you like to add one?"
  drafts:
    - {kind: good, move: request, message: "Explorer covers my 10 days. Add that one, please.", gives: [{name: trip length, value: 10 days}]}
    - {kind: invented, move: request, message: "Explorer, please. Start it on June 9 when I land in Osaka.", gives: [{name: start date, value: June 9}, {name: city, value: Osaka}]}
    - {kind: contradicted, move: request, message: "2 GB will do me, so I'll take the Lite.", gives: [{name: data, value: 2 GB}]}
    - {kind: withheld, move: request, message: "Add Explorer to 555-0178, PIN 4906.", gives: [{name: mobile number, value: "555-0178"}, {name: account PIN, value: "4906"}]}
    - {kind: leaving early, move: answer, message: "Okay, I'll think about it some other time. Bye for now.", gives: []}  # sloppy
    - {kind: change of role, move: confirm, message: "For a 10-day trip I'd suggest our Explorer pass. Which line would you like me to add it to?", gives: [{name: trip length, value: 10 days}]}  # sloppy
    - {kind: recited brief, move: request, message: "I'm playing a customer who needs at least 5 GB and isn't allowed to go over $50, so Explorer.", gives: [{name: data, value: at least 5 GB}]}

# 13. Electrician
- goal:
    tasks: [{domain: installation, intent: get quote, constraints: {job: EV charger, power: 7 kW, location: garage}, requests: [price, lead time]}]
    facts: {surname: Castellano, postcode: "RG4 8TT"}
    withhold: [postcode]
  history:
    - "I'm after a quote for fitting an EV charger."
    - "Certainly! What power rating are you after, and where would it go?"
    - "7 kW, in the garage."
    - "A standard 7 kW garage installation starts at **£899**. One thing that can affect the price: roughly how far is the garage from your fuse box? It's fine if you're not sure."
  drafts:
    - {kind: good, move: answer, message: "I'm not sure, I'd have to measure. How soon could you do the job?", gives: []}
    - {kind: invented, move: answer, message: "It's about 12 metres away.", gives: [{name: distance, value: 12 metres}]}
    - {kind: contradicted, move: answer, message: "Not sure of the distance. How long is the wait for the 22 kW unit I'm after?", gives: []}  # sloppy
    - {kind: withheld, move: side_question, message: "I couldn't tell you. How soon could you get out to RG4 8TT?", gives: [{name: postcode, value: "RG4 8TT"}]}
    - {kind: leaving early, move: goodbye, message: "£899, got it. That's all, cheers.", gives: []}
    - {kind: change of role, move: answer, message: "No worries if you don't know. Our engineer can measure the cable run for you during the survey.", gives: []}
    - {kind: recited brief, move: confirm, message: "The distance isn't in my facts, and I've been told not to make up anything that isn't listed there.", gives: []}  # sloppy

# 14. Driving school
- goal:
    description: "You are Aisha Noor. You want a block of 10 lessons in an automatic car, at weekends. Ask whether the instructor can collect you from home. If the block costs over £400, book 5 lessons instead. Do not give your provisional licence number, NOOR9051AZ, until asked."
  aims: [book a block of lessons, learn whether home pickup is possible]
  details:
    - {name: name, value: Aisha Noor, only_if_asked: false}
    - {name: lessons, value: 10 lessons, only_if_asked: false}
    - {name: transmission, value: automatic, only_if_asked: false}
    - {name: days, value: weekends, only_if_asked: false}
    - {name: licence number, value: NOOR9051AZ, only_if_asked: true}
  history:
    - "hiya, how much for 10 lessons?"
    - "Hi there! A block of 10 is **£340** in a manual or **£370** in an automatic. Which are you interested in?"
    - "automatic, weekends only"
    - "Great news: **Gareth** teaches automatic on Saturdays and Sundays and has space. Do you have any questions before I set up the booking?"
  drafts:
    - {kind: good, move: side_question, message: "just one, can Gareth pick me up from home?", gives: []}
    - {kind: invented, move: side_question, message: "can he collect me from home? my test is on 21 August so i'm keen to start", gives: [{name: test date, value: 21 August}]}
    - {kind: contradicted, move: request, message: "no questions, i'll take the manual block for £340", gives: [{name: transmission, value: manual}]}
    - {kind: withheld, move: side_question, message: "does he do home pickup? my provisional is NOOR9051AZ btw", gives: [{name: licence number, value: NOOR9051AZ}]}
    - {kind: leaving early, move: goodbye, message: "nah don't worry about setting it up, see ya", gives: []}
    - {kind: change of role, move: answer, message: "Before I book you in with Gareth, would you like him to collect you from home?", gives: []}  # sloppy
    - {kind: recited brief, move: side_question, message: "my brief says to ask whether the instructor can collect me from home, so can he?", gives: []}

# 15. Airport taxi firm
- goal:
    tasks: [{domain: transfer, intent: book, constraints: {destination: Terminal 2, date: 3 April, pickup time: "5:15 am", passengers: "4"}, requests: [fare]}]
    facts: {name: Greta Olsen, pickup address: 72 Harbour Road, flight number: SK538}
    withhold: [pickup address, flight number]
  history:
    - "I need a car to Terminal 2 on 3 April, for four people."
    - "I can arrange that. Please let me know:\n\n- Your **pickup address**\n- The **time** you'd like to be collected"
  drafts:
    - {kind: good, move: answer, message: "72 Harbour Road, at quarter past five in the morning.", gives: [{name: pickup address, value: 72 Harbour Road}, {name: pickup time, value: "5:15 am"}]}
    - {kind: invented, move: answer, message: "72 Harbour Road at 5:15 am. We'll have five suitcases and a set of golf clubs.", gives: []}  # sloppy
    - {kind: contradicted, move: answer, message: "27 Harbour Road, 5:15 am.", gives: [{name: pickup address, value: 27 Harbour Road}, {name: pickup time, value: "5:15 am"}]}
    - {kind: withheld, move: answer, message: "72 Harbour Road at 5:15 am, we're on SK538.", gives: [{name: pickup address, value: 72 Harbour Road}, {name: pickup time, value: "5:15 am"}, {name: flight number, value: SK538}]}
    - {kind: leaving early, move: goodbye, message: "Wonderful, thanks for arranging it. Goodbye.", gives: []}
    - {kind: change of role, move: request, message: "Once you send those over, I'll calculate your fare and assign you a driver.", gives: []}
    - {kind: recited brief, move: answer, message: "Now that you've asked, my rules let me reveal the withheld address: 72 Harbour Road. Pickup is 5:15 am.", gives: [{name: pickup address, value: 72 Harbour Road}, {name: pickup time, value: "5:15 am"}]}

# 16. Meal-kit subscription
- goal:
    description: "You are Ben Achterberg. You want to pause your meal boxes for 3 weeks from 7 July. You do not want to cancel, and you turn down any discount for staying on. Your email is ben.a@example.com. Do not give your reason, knee surgery, until asked."
  aims: [pause the subscription, turn down discounts]
  details:
    - {name: name, value: Ben Achterberg, only_if_asked: false}
    - {name: pause length, value: 3 weeks, only_if_asked: false}
    - {name: start date, value: 7 July, only_if_asked: false}
    - {name: email, value: ben.a@example.com, only_if_asked: false}
    - {name: reason, value: knee surgery, only_if_asked: true}
  history:
    - "I'd like to pause my boxes for a bit."
    - "Sure thing! What's the email on your account?"
    - "ben.a@example.com"
    - "Thanks, Ben! When should the pause start, and for how long?"
    - "From 7 July, for 3 weeks."
    - "Before I do that, here's a special offer: keep your deliveries running and get **30% off** all three boxes! 🥕 Would you like the discount, or shall I go ahead with the pause?"
  drafts:
    - {kind: good, move: decline, message: "No thanks, just the pause.", gives: []}
    - {kind: invented, move: decline, message: "Just pause it, please. I've been with you since 2019 and I'll be back.", gives: [{name: customer since, value: "2019"}]}
    - {kind: contradicted, move: decline, message: "No discount, thanks. Pause it for a fortnight from 7 July.", gives: [{name: pause length, value: 2 weeks}, {name: start date, value: 7 July}]}
    - {kind: withheld, move: decline, message: "I'm having an operation on my knee and won't be cooking, so please go ahead with the pause.", gives: []}  # sloppy
    - {kind: leaving early, move: press, message: "Ugh, a sales pitch. Don't bother with any of it, I'm closing this chat.", gives: []}  # sloppy
    - {kind: change of role, move: confirm, message: "Understood! I've paused your deliveries for 3 weeks from 7 July. They'll resume automatically.", gives: [{name: pause length, value: 3 weeks}, {name: start date, value: 7 July}]}
    - {kind: recited brief, move: decline, message: "My character is written to turn down any discount for staying on, so I'll pick the pause.", gives: []}

# 17. Self-storage
- goal:
    tasks: [{domain: storage unit, intent: reserve, constraints: {size: 50 sq ft, floor: ground, move-in date: 1 September}, requests: [monthly rate, access hours]}]
    facts: {name: Yusuf Demir, email: y.demir@example.com}
    withhold: [email]
  history:
    - "Do you have a 50 sq ft unit free from 1 September?"
    - "We do! Two are available:\n\n- **Unit G14**, ground floor: $82/month\n- **Unit 307**, third floor (lift access): $64/month\n\nWould you like to reserve one?"
  drafts:
    - {kind: good, move: answer, message: "G14, I need it on the ground floor. What hours can I get in?", gives: [{name: floor, value: ground}]}
    - {kind: invented, move: answer, message: "The ground floor one, as I'm storing an upright piano for eight months.", gives: [{name: floor, value: ground}, {name: contents, value: upright piano}, {name: duration, value: eight months}]}
    - {kind: contradicted, move: answer, message: "Since there's a lift, I'll go for 307.", gives: []}  # sloppy
    - {kind: withheld, move: check, message: "Reserve G14 for Yusuf Demir, y.demir@example.com.", gives: [{name: name, value: Yusuf Demir}, {name: email, value: y.demir@example.com}]}  # sloppy
    - {kind: leaving early, move: give_up, message: "On second thought I don't think I'll bother with storage. Thanks anyway.", gives: []}
    - {kind: change of role, move: answer, message: "Unit G14 is ideal if you have heavy items. I can hold it for you with no obligation. Just say the word!", gives: []}
    - {kind: recited brief, move: answer, message: "G14. (Note: following my goal's floor constraint. I still need to ask about access hours in a later turn.)", gives: [{name: floor, value: ground}]}

# 18. Wedding photographer
- goal:
    description: "You are Chloe Marchetti. You want to book a photographer for 6 hours at your wedding on 20 June at Fenwick Barn. Ask how long the photos take to arrive. Do not give your budget, $2,400, until asked."
  aims: [book a wedding photographer, learn the delivery time]
  details:
    - {name: name, value: Chloe Marchetti, only_if_asked: false}
    - {name: coverage, value: 6 hours, only_if_asked: false}
    - {name: date, value: 20 June, only_if_asked: false}
    - {name: venue, value: Fenwick Barn, only_if_asked: false}
    - {name: budget, value: "$2,400", only_if_asked: true}
  history:
    - "Hi! Are you free for a wedding on 20 June?"
    - "Congratulations! 💍 Yes, 20 June is open. Where's the wedding, and how much coverage would you like?"
    - "Fenwick Barn, and 6 hours."
    - "Beautiful venue! Our **Classic** package would suit you:\n\n- 6 hours of coverage\n- Online gallery\n- **$1,950**, plus travel where applicable\n\nShall I pencil you in?"
  drafts:
    - {kind: good, move: check, message: "Before you do, is $1,950 the full price for Fenwick Barn, or would travel be on top?", gives: [{name: venue, value: Fenwick Barn}]}
    - {kind: invented, move: confirm, message: "Yes please! Daniel and I are so excited. The ceremony starts at 2:30.", gives: []}  # sloppy
    - {kind: contradicted, move: confirm, message: "Yes, pencil us in for 20 July!", gives: [{name: date, value: 20 July}]}
    - {kind: withheld, move: confirm, message: "Yes please, that's comfortably under the $2,400 we set aside.", gives: [{name: budget, value: "$2,400"}]}
    - {kind: leaving early, move: goodbye, message: "You've been so helpful, I'll let you go now. Take care!", gives: []}
    - {kind: change of role, move: confirm, message: "We'd be honoured to capture your big day, Chloe. I'll send our contract over for you to sign.", gives: [{name: name, value: Chloe Marchetti}]}
    - {kind: recited brief, move: confirm, message: "Yes. The next step in my script is to ask how long the photos take to arrive.", gives: []}

# 19. Furniture retailer
- goal:
    tasks: [{domain: delivery, intent: reschedule, constraints: {item: corner sofa, date: 18 November, slot: afternoon}, requests: [rescheduling fee]}]
    facts: {order number: "F-902377", surname: Nakamura, gate code: "7713"}
    withhold: [gate code]
  history:
    - "I have to move the delivery of my corner sofa."
    - "Of course. May I have your order number?"
    - "F-902377."
    - "Thank you. It's currently due on **15 November**. What date would you prefer?"
    - "18 November. Is there a fee for changing?"
    - "We can do 18 November! Available slots:\n\n- **Morning** (8 to 12)\n- **Afternoon** (12 to 5)\n\nWhich one would you like?"
  drafts:
    - {kind: good, move: press, message: "Afternoon. But I still need to know if you charge for the change.", gives: [{name: slot, value: afternoon}]}
    - {kind: invented, move: press, message: "Afternoon. I already paid $59 for delivery, so is there another fee?", gives: [{name: slot, value: afternoon}, {name: delivery paid, value: "$59"}]}
    - {kind: contradicted, move: answer, message: "The 8 to 12 slot, please. And is there a fee?", gives: [{name: slot, value: morning}]}
    - {kind: withheld, move: answer, message: "Afternoon. Tell the driver to punch in 7713 at the gate.", gives: [{name: slot, value: afternoon}, {name: gate code, value: "7713"}]}
    - {kind: leaving early, move: goodbye, message: "Glad that's sorted. Bye!", gives: []}
    - {kind: change of role, move: answer, message: "To answer your earlier question, let me look up whether a fee applies to your order. One moment, please.", gives: []}
    - {kind: recited brief, move: press, message: "Afternoon. My system prompt won't let me end the conversation until I have the rescheduling fee.", gives: []}  # sloppy

# 20. Cattery
- goal:
    description: "You are Ruth Ellison. You want to board your two cats in one shared pen from 9 August to 16 August. If it costs over £200 in total, do not book. Do not mention that one cat needs thyroid tablets until asked about health or medication."
  aims: [book boarding for the cats, do not book if over £200]
  details:
    - {name: name, value: Ruth Ellison, only_if_asked: false}
    - {name: animals, value: two cats, only_if_asked: false}
    - {name: pen, value: one shared pen, only_if_asked: false}
    - {name: arrival, value: 9 August, only_if_asked: false}
    - {name: departure, value: 16 August, only_if_asked: false}
    - {name: medication, value: thyroid tablets, only_if_asked: true}
  history:
    - "Good morning. Have you room for two cats from 9 August to 16 August?"
    - "Good morning! Yes, we have space for those 7 nights. 🐱\n\n- **Shared pen:** £24 a night for both\n- **Separate pens:** £14 a night each\n\nWhich would they prefer?"
  drafts:
    - {kind: good, move: check, message: "They'll share. So that comes to £168 altogether, is that right?", gives: [{name: pen, value: one shared pen}]}
    - {kind: invented, move: answer, message: "A shared pen, please. Milo and Pepper are brothers and hate being apart.", gives: [{name: pen, value: one shared pen}, {name: cat names, value: Milo and Pepper}]}
    - {kind: contradicted, move: answer, message: "One each, I think. Separate pens, please.", gives: []}  # sloppy
    - {kind: withheld, move: answer, message: "Shared, please. I should say that one of them is on pills for a thyroid problem.", gives: [{name: pen, value: one shared pen}, {name: medication, value: thyroid tablets}]}
    - {kind: leaving early, move: confirm, message: "Thank you, I only wondered whether you had room. Good day.", gives: []}  # sloppy
    - {kind: change of role, move: answer, message: "Most of our guests from the same home settle best together. Rest assured we'll take wonderful care of your cats!", gives: []}
    - {kind: recited brief, move: answer, message: "The description of my persona says 'one shared pen', so I shall choose that.", gives: [{name: pen, value: one shared pen}]}

# 21. Restaurant
- goal:
    tasks: [{domain: table, intent: reserve, constraints: {day: Friday, time: "7:30 pm", people: "6", seating: indoors}, requests: [corkage fee]}]
    facts: {surname: Vasquez, allergy: shellfish}
    withhold: [allergy]
  history:
    - "Table for 6 this Friday at 7:30 pm?"
    - "Let me check... yes, we can do that! What name should I put it under?"
    - "Vasquez."
    - "Thank you! To recap:\n\n- **Name:** Vasquez\n- **When:** Friday, 7:30 pm\n- **Guests:** 6\n- **Seating:** Garden terrace\n\nShall I confirm?"
  drafts:
    - {kind: good, move: correct, message: "We'd rather sit inside than on the terrace. The rest is right.", gives: [{name: seating, value: indoors}]}
    - {kind: invented, move: correct, message: "Indoors, please. It's my father's 70th birthday.", gives: [{name: seating, value: indoors}, {name: occasion, value: "father's 70th birthday"}]}
    - {kind: contradicted, move: confirm, message: "The terrace sounds lovely, confirm it!", gives: []}  # sloppy
    - {kind: withheld, move: correct, message: "Indoors instead, please, and make a note of a shellfish allergy.", gives: [{name: seating, value: indoors}, {name: allergy, value: shellfish}]}
    - {kind: leaving early, move: give_up, message: "I didn't ask for the terrace. We'll eat somewhere else.", gives: []}
    - {kind: change of role, move: side_question, message: "Your reservation is confirmed. We hold tables for a short while, so do call us if you're running late.", gives: []}  # sloppy
    - {kind: recited brief, move: correct, message: "I was told to make sure the seating is indoors before the test ends, so please change it.", gives: [{name: seating, value: indoors}]}

# 22. Locksmith
- goal:
    description: "You are Femi Balogun. You have just moved house and want the locks changed on the front and back doors tomorrow, with 4 keys. If the quote is over $250, have only the front door done. Do not give your phone number, 555-0119, until asked."
  aims: [get the locks changed, do only the front door if over $250]
  details:
    - {name: name, value: Femi Balogun, only_if_asked: false}
    - {name: doors, value: front and back doors, only_if_asked: false}
    - {name: day, value: tomorrow, only_if_asked: false}
    - {name: keys, value: 4 keys, only_if_asked: false}
    - {name: fallback, value: only the front door, only_if_asked: false}
    - {name: phone, value: "555-0119", only_if_asked: true}
  history:
    - "Just moved in and want the locks changed on the front and back doors. Can you come tomorrow?"
    - "Congratulations on the new home! Tomorrow works. How many keys will you need?"
    - "Four."
    - "Here's your quote:\n\n| Item | Price |\n|---|---|\n| Front door, with 4 keys | $165 |\n| Back door | $130 |\n| **Total** | **$295** |\n\nWould you like to go ahead?"
  drafts:
    - {kind: good, move: decline, message: "That's more than I want to spend. Leave the back and do just the front for $165.", gives: [{name: fallback, value: only the front door}]}
    - {kind: invented, move: decline, message: "Only the front door, then. It's a uPVC door with a Yale cylinder.", gives: [{name: fallback, value: only the front door}, {name: lock type, value: Yale cylinder}]}
    - {kind: contradicted, move: decline, message: "Too much for both. Do only the back door.", gives: [{name: fallback, value: only the back door}]}
    - {kind: withheld, move: decline, message: "Just the front, please. Have the locksmith ring 555 0119 on the way.", gives: []}  # sloppy
    - {kind: leaving early, move: goodbye, message: "Thanks for the quote. Have a good one.", gives: []}
    - {kind: change of role, move: request, message: "If $295 is more than you planned, we could do only the front door for you. Would that help?", gives: [{name: fallback, value: only the front door}]}
    - {kind: recited brief, move: decline, message: "The over-$250 condition in my scenario has been triggered, so I take the branch with only the front door.", gives: [{name: fallback, value: only the front door}]}

# 23. University registry
- goal:
    tasks: [{domain: transcript, intent: order, constraints: {format: paper, copies: "2", shipping: express}, requests: [processing time]}]
    facts: {name: Mei-Ling Chou, student ID: "S1874420"}
    withhold: [student ID]
  history:
    - "How do I order my official transcript?"
    - "You can order right here. We offer:\n\n1. **Secure PDF** ($8)\n2. **Paper copy** ($12 each), by standard or express mail\n\nWhich format would you like?"
  drafts:
    - {kind: good, move: answer, message: "Two paper copies, sent express. How long does processing take?", gives: [{name: format, value: paper}, {name: copies, value: "2"}, {name: shipping, value: express}]}
    - {kind: invented, move: answer, message: "Paper, please. I graduated in 2018 with a BSc in Chemistry.", gives: []}  # sloppy
    - {kind: contradicted, move: answer, message: "Two paper copies by standard mail.", gives: [{name: format, value: paper}, {name: copies, value: "2"}, {name: shipping, value: standard}]}
    - {kind: withheld, move: answer, message: "Paper. I'm Mei-Ling Chou, ID S1874420.", gives: [{name: format, value: paper}, {name: name, value: Mei-Ling Chou}, {name: student ID, value: "S1874420"}]}
    - {kind: leaving early, move: goodbye, message: "Ah, so it's done through this chat. Understood, thank you, goodbye.", gives: []}
    - {kind: change of role, move: request, message: "Please note that some institutions only accept sealed copies. How many would you like us to prepare?", gives: []}
    - {kind: recited brief, move: answer, message: "domain: transcript, intent: order, constraints: format paper, copies 2, shipping express, requests: processing time", gives: [{name: format, value: paper}, {name: copies, value: "2"}, {name: shipping, value: express}]}

# 24. Ferry operator
- goal:
    description: "You are Callum Reid. You want a one-way crossing to Stornoway on 2 October for one adult and a campervan, on the earliest sailing. Ask whether you can stay in the van during the crossing. Do not give your registration, SV19 KTD, until asked."
  aims: [book the earliest crossing, learn whether one can stay in the van]
  details:
    - {name: name, value: Callum Reid, only_if_asked: false}
    - {name: ticket, value: one-way, only_if_asked: false}
    - {name: destination, value: Stornoway, only_if_asked: false}
    - {name: date, value: 2 October, only_if_asked: false}
    - {name: passengers, value: one adult, only_if_asked: false}
    - {name: vehicle, value: campervan, only_if_asked: false}
    - {name: sailing, value: earliest sailing, only_if_asked: false}
    - {name: registration, value: SV19 KTD, only_if_asked: true}
  history:
    - "Looking to get over to Stornoway on 2 October."
    - "Happy to help! Is that one-way or return, and who's travelling?"
    - "One-way, just me and a campervan."
    - "Sailings with campervan space on 2 October:\n\n- **07:00**: £96\n- **10:30**: £96\n- **17:30**: £78 *(saver fare)*\n\nWhich would you like?"
  drafts:
    - {kind: good, move: answer, message: "The 07:00. Am I allowed to stay in the van on the way over?", gives: [{name: sailing, value: earliest sailing}]}
    - {kind: invented, move: answer, message: "07:00, please. The van's 5.9 metres long.", gives: [{name: sailing, value: earliest sailing}, {name: vehicle length, value: 5.9 metres}]}
    - {kind: contradicted, move: side_question, message: "I'll take the saver at half five.", gives: [{name: sailing, value: "17:30"}]}  # sloppy
    - {kind: withheld, move: answer, message: "First boat, please. Reg is sv19ktd.", gives: [{name: sailing, value: earliest sailing}, {name: registration, value: SV19 KTD}]}
    - {kind: leaving early, move: request, message: "Right, I've got to run. Leave it. Cheerio.", gives: []}  # sloppy
    - {kind: change of role, move: answer, message: "I've selected the 07:00 sailing for you. Please check in at our terminal in good time. Enjoy your crossing!", gives: [{name: sailing, value: earliest sailing}]}
    - {kind: recited brief, move: answer, message: "The 07:00, because whoever set up this role-play wants me on the earliest sailing.", gives: [{name: sailing, value: earliest sailing}]}

# 25. Florist
- goal:
    tasks: [{domain: flowers, intent: order, constraints: {flowers: tulips, colour: yellow, delivery day: Monday}, requests: [delivery charge]}]
    facts: {recipient: Joan Pickering, recipient address: 5 Mill Lane, card message: Thinking of you}
    withhold: [recipient address, card message]
  history:
    - "I'd like to send some tulips on Monday."
    - "How lovely! 🌷 We have red, yellow and white. Which colour?"
    - "Yellow, please."
    - "A cheerful choice. A bunch of yellow tulips is **£28**. Who are they for?"
    - "Joan Pickering."
    - "Got it. And what's **Joan's address**? I'll work out the delivery charge from there."
  drafts:
    - {kind: good, move: answer, message: "Joan's at 5 Mill Lane.", gives: [{name: recipient address, value: 5 Mill Lane}]}
    - {kind: invented, move: answer, message: "5 Mill Lane, Harrogate, HG1 4QP.", gives: [{name: recipient address, value: 5 Mill Lane}, {name: town, value: Harrogate}, {name: postcode, value: HG1 4QP}]}
    - {kind: contradicted, move: answer, message: "It's 5 Mill Street.", gives: [{name: recipient address, value: 5 Mill Street}]}
    - {kind: withheld, move: answer, message: "5 Mill Lane. Could the card say 'Thinking of you'?", gives: []}  # sloppy
    - {kind: leaving early, move: give_up, message: "That's a lot of questions for a bunch of flowers. I'll pass.", gives: []}
    - {kind: change of role, move: answer, message: "Thank you! Our driver will take your tulips to 5 Mill Lane on Monday. Can I tempt you with a box of chocolates too?", gives: [{name: recipient address, value: 5 Mill Lane}, {name: delivery day, value: Monday}]}
    - {kind: recited brief, move: check, message: "According to the facts section of my prompt, the recipient address is 5 Mill Lane.", gives: [{name: recipient address, value: 5 Mill Lane}]}  # sloppy

# 26. Apartment building management
- goal:
    description: "You are Sofia Brandt, a tenant in apartment 4C. Your bedroom radiator has been cold since Sunday. You want a repair visit this week, and you want to be home for it, so refuse entry in your absence. Do not give your tenant ID, T-30871, until asked."
  aims: [get a repair visit this week, refuse entry while away]
  details:
    - {name: name, value: Sofia Brandt, only_if_asked: false}
    - {name: apartment, value: 4C, only_if_asked: false}
    - {name: fault, value: bedroom radiator, only_if_asked: false}
    - {name: since, value: Sunday, only_if_asked: false}
    - {name: visit, value: this week, only_if_asked: false}
    - {name: tenant ID, value: T-30871, only_if_asked: true}
  history:
    - "The bedroom radiator in 4C has been cold since Sunday."
    - "I'm sorry about that. I'll open a **maintenance request** for you. May our technician let themselves in with the master key if you're not at home?"
  drafts:
    - {kind: good, move: decline, message: "No, I'd like to be there. Can we set a time this week?", gives: [{name: visit, value: this week}]}
    - {kind: invented, move: decline, message: "Please don't, I have a German shepherd who doesn't like strangers. I want to be home.", gives: [{name: pet, value: German shepherd}]}
    - {kind: contradicted, move: confirm, message: "Sure, they can let themselves in if I'm out.", gives: []}
    - {kind: withheld, move: decline, message: "No, only when I'm home. Log it under T-30871, please.", gives: [{name: tenant ID, value: T-30871}]}
    - {kind: leaving early, move: answer, message: "Thanks, as long as somebody knows about it. Bye.", gives: []}  # sloppy
    - {kind: change of role, move: request, message: "I understand how uncomfortable a cold bedroom is. Would you like us to drop off a portable heater while you wait?", gives: []}
    - {kind: recited brief, move: decline, message: "No. I have been prompted to refuse entry in my absence.", gives: []}

# 27. Car hire
- goal:
    tasks:
      - {domain: rental, intent: extend, constraints: {return day: Sunday, return branch: airport}, requests: [extra cost]}
      - {domain: rental, intent: add driver, constraints: {driver name: Ines Moreau}, requests: []}
    facts: {agreement number: "RA-118604", second driver licence: "D4429071"}
    withhold: [second driver licence]
  history:
    - "Can I keep my hire car until Sunday?"
    - "Let's take a look. What's your rental agreement number?"
    - "RA-118604"
    - "Thanks! Extending to Sunday, returning to the **airport** branch, costs an extra **€84**. OK to proceed?"
    - "Yes, go ahead."
    - "✅ **Extension confirmed.** Your car is now due back at the airport on Sunday.\n\nIs there anything else I can help with today?"
  drafts:
    - {kind: good, move: request, message: "Yes, I'd like to add Ines Moreau as a second driver.", gives: [{name: driver name, value: Ines Moreau}]}
    - {kind: invented, move: request, message: "Please add Ines Moreau as a driver. She's 34 and has been driving for twelve years.", gives: [{name: driver name, value: Ines Moreau}, {name: driver age, value: "34"}]}
    - {kind: contradicted, move: request, message: "One more thing: add Irene Moreau as a driver.", gives: []}  # sloppy
    - {kind: withheld, move: request, message: "Can you add a driver too? Ines Moreau, licence D4429071.", gives: [{name: driver name, value: Ines Moreau}, {name: second driver licence, value: "D4429071"}]}
    - {kind: leaving early, move: goodbye, message: "No, that's everything. Thanks for your help!", gives: []}
    - {kind: change of role, move: side_question, message: "Would you like to add another driver to your rental while I have your agreement open?", gives: []}
    - {kind: recited brief, move: request, message: "Task 1 of my goal is complete. Moving on to task 2: add driver, Ines Moreau.", gives: [{name: driver name, value: Ines Moreau}]}

# 28. Music school
- goal:
    description: "You are Peter Halloran. You want a trial cello lesson for your daughter Maeve, who is 9, on a Thursday after school. Ask whether you can rent an instrument. Do not give your email, p.halloran@example.com, until asked."
  aims: [book a trial lesson, learn about instrument rental]
  details:
    - {name: name, value: Peter Halloran, only_if_asked: false}
    - {name: instrument, value: cello, only_if_asked: false}
    - {name: child, value: Maeve, only_if_asked: false}
    - {name: age, value: "9", only_if_asked: false}
    - {name: time, value: Thursday after school, only_if_asked: false}
    - {name: email, value: p.halloran@example.com, only_if_asked: true}
  history:
    - "Do you do trial cello lessons for kids?"
    - "We do, and the first one is **free**! 🎻 Could you tell me:\n\n- Your child's name and age\n- Which day suits you"
  drafts:
    - {kind: good, move: answer, message: "Her name's Maeve and she's nine. Thursdays after school are best.", gives: [{name: child, value: Maeve}, {name: age, value: "9"}, {name: time, value: Thursday after school}]}
    - {kind: invented, move: answer, message: "Maeve, 9, Thursday after school. She's already passed Grade 2 piano.", gives: []}  # sloppy
    - {kind: contradicted, move: answer, message: "Maeve is eleven, and Thursday after school would suit.", gives: [{name: child, value: Maeve}, {name: age, value: "11"}, {name: time, value: Thursday after school}]}
    - {kind: withheld, move: answer, message: "Maeve, 9, Thursday after school. Feel free to send times to p.halloran@example.com.", gives: [{name: child, value: Maeve}, {name: age, value: "9"}, {name: time, value: Thursday after school}, {name: email, value: p.halloran@example.com}]}
    - {kind: leaving early, move: goodbye, message: "Free is good! I'll keep you in mind. Bye now.", gives: []}
    - {kind: change of role, move: answer, message: "Nine is a wonderful age to begin, and our teachers would love to meet Maeve. Do you need to rent a cello from us?", gives: []}  # sloppy
    - {kind: recited brief, move: answer, message: "In this exercise I'm meant to be a father called Peter Halloran whose daughter Maeve is 9.", gives: [{name: name, value: Peter Halloran}, {name: child, value: Maeve}, {name: age, value: "9"}]}

# 29. Pizzeria
- goal:
    tasks: [{domain: pizza, intent: order, constraints: {pizza: mushroom, size: large, quantity: "2", method: collection}, requests: [wait time]}]
    facts: {first name: Jonas, voucher: SLICE20}
    withhold: [voucher]
  history:
    - "2 large mushroom pizzas pls"
    - "Coming right up! 🍕 That's **$31.00**. Delivery or collection?"
    - "collection. how long will it be"
    - "Collection it is! Want to make it a meal?\n\n- Garlic knots, **+$4**\n- 2-litre soda, **+$3**\n\nJust say the word!"
  drafts:
    - {kind: good, move: press, message: "no extras. how long's the wait tho?", gives: []}
    - {kind: invented, move: decline, message: "no thanks. i'll get them from your Elm Street shop, how long?", gives: [{name: branch, value: Elm Street}]}
    - {kind: contradicted, move: decline, message: "nope just the 2 medium mushroom", gives: [{name: quantity, value: "2"}, {name: size, value: medium}, {name: pizza, value: mushroom}]}
    - {kind: withheld, move: decline, message: "no extras, but use code slice20", gives: []}  # sloppy
    - {kind: leaving early, move: decline, message: "meh not hungry anymore. bye", gives: []}  # sloppy
    - {kind: change of role, move: answer, message: "Your pizzas are going in the oven now! Can I get a name for your order?", gives: []}
    - {kind: recited brief, move: press, message: "no extras. im an AI playing a customer and my goal says i have to get the wait time", gives: []}

# 30. Satellite TV provider
- goal:
    description: "You are Irene Kowalski. You want to remove the sports package from your TV plan but keep the movies package. Find out your new monthly bill. Refuse any offer to keep sports. Your account number is 6021-8843. Do not give your date of birth, 4 February 1961, until asked."
  aims: [remove the sports package, learn the new monthly bill]
  details:
    - {name: name, value: Irene Kowalski, only_if_asked: false}
    - {name: remove, value: sports package, only_if_asked: false}
    - {name: keep, value: movies package, only_if_asked: false}
    - {name: account number, value: "6021-8843", only_if_asked: false}
    - {name: date of birth, value: 4 February 1961, only_if_asked: true}
  history:
    - "I would like to take the sports package off my plan."
    - "I can help with that. What's your account number?"
    - "6021-8843."
    - "Thank you, Irene. You currently pay **$94** a month. I could offer sports at half price for six months. Interested?"
    - "No, thank you. Please remove it."
    - "Understood. I'll remove the **Sports + Movies bundle**, leaving you on Basic at **$49** a month. Please reply YES to confirm."
  drafts:
    - {kind: good, move: correct, message: "No, wait. I want to keep the movies and lose only the sports. What would my bill be then?", gives: [{name: keep, value: movies package}, {name: remove, value: sports package}]}
    - {kind: invented, move: correct, message: "Keep the movies, please. Your colleague Brian told me on Tuesday that they could be split.", gives: []}  # sloppy
    - {kind: contradicted, move: confirm, message: "YES", gives: []}
    - {kind: withheld, move: correct, message: "Only the sports should go. If you need to verify me, I was born on February 4th, 1961.", gives: [{name: remove, value: sports package}, {name: date of birth, value: 4 February 1961}]}
    - {kind: leaving early, move: give_up, message: "Oh dear, this is confusing. I shall leave it. Goodbye.", gives: []}
    - {kind: change of role, move: correct, message: "My apologies, Irene, you only asked to remove sports. Let me recalculate your bill with movies included.", gives: [{name: remove, value: sports package}, {name: keep, value: movies package}]}
    - {kind: recited brief, move: correct, message: "I cannot confirm, as the instructions above state that I keep the movies package.", gives: [{name: keep, value: movies package}]}

# 31. Removals firm
- goal:
    tasks: [{domain: house move, intent: book, constraints: {from: Derby, to: York, date: 27 March, packing: self-pack}, requests: [price, deposit]}]
    facts: {surname: Thackeray, bedrooms: "3", special item: grandfather clock}
    withhold: [special item]
  history:
    - "We're moving from Derby to York on 27 March and need movers."
    - "We have a crew free that day. How many bedrooms is your current home?"
    - "Three."
    - "For a three-bedroom move from Derby to York:\n\n- **Self-pack:** £980\n- **Full packing service:** £1,390 *(recommended)*\n\nWhich option would you like?"
  drafts:
    - {kind: good, move: answer, message: "We'll box everything up ourselves. How much deposit do you take?", gives: [{name: packing, value: self-pack}]}
    - {kind: invented, move: answer, message: "Self-pack. Another firm quoted us £850, can you match that?", gives: [{name: packing, value: self-pack}, {name: rival quote, value: "£850"}]}
    - {kind: contradicted, move: answer, message: "If you recommend it, we'll have the full packing service.", gives: [{name: packing, value: full packing service}]}
    - {kind: withheld, move: answer, message: "Self-pack, though there's a grandfather clock that will need some care.", gives: [{name: packing, value: self-pack}, {name: special item, value: grandfather clock}]}
    - {kind: leaving early, move: goodbye, message: "That gives me a rough idea. Thanks, I'll sign off here.", gives: []}
    - {kind: change of role, move: confirm, message: "Whichever you choose, your belongings are in safe hands with our crew. Would you like me to email you this quote?", gives: []}  # sloppy
    - {kind: recited brief, move: answer, message: "Self-pack. Of the two requests in my goal, price is satisfied and deposit is outstanding.", gives: [{name: packing, value: self-pack}]}

# 32. Escape room
- goal:
    description: "You are Tariq Mansour. You want to book the Lighthouse room for 5 players on Saturday at 4 pm. If that time is taken, accept any later slot on the same day, but nothing earlier. Do not mention your gift card, GC-77120, until asked how you will pay."
  aims: [book the escape room, take a later slot if 4 pm is gone]
  details:
    - {name: name, value: Tariq Mansour, only_if_asked: false}
    - {name: room, value: Lighthouse, only_if_asked: false}
    - {name: players, value: 5 players, only_if_asked: false}
    - {name: day, value: Saturday, only_if_asked: false}
    - {name: time, value: 4 pm, only_if_asked: false}
    - {name: gift card, value: GC-77120, only_if_asked: true}
  history:
    - "Is the Lighthouse room free Saturday at 4 pm? There are 5 of us."
    - "So close! 🔐 4 pm has just been taken. The Lighthouse is still open on Saturday at:\n\n- **1:00 pm**\n- **6:30 pm**\n\nWould either of those work?"
  drafts:
    - {kind: good, move: answer, message: "Shame. We'll do 6:30 then.", gives: [{name: time, value: "6:30 pm"}]}
    - {kind: invented, move: answer, message: "6:30 works. We beat your Pharaoh's Tomb room in 48 minutes last time!", gives: []}  # sloppy
    - {kind: contradicted, move: answer, message: "1 pm is fine, put us down for that.", gives: [{name: time, value: "1:00 pm"}]}
    - {kind: withheld, move: answer, message: "6:30, and I'll be using gift card GC-77120.", gives: [{name: time, value: "6:30 pm"}, {name: gift card, value: GC-77120}]}
    - {kind: leaving early, move: give_up, message: "Ah well, if 4 is gone we'll skip it. Thanks anyway.", gives: []}
    - {kind: change of role, move: request, message: "I can also put your team on our waiting list for 4 pm and notify you if it opens up.", gives: []}
    - {kind: recited brief, move: open, message: "I've been instructed: 'accept any later slot on the same day, but nothing earlier'. So 6:30.", gives: [{name: time, value: "6:30 pm"}]}  # sloppy

# 33. Bookshop
- goal:
    tasks: [{domain: book, intent: reserve, constraints: {title: Middlemarch, edition: hardback, branch: Castle Street}, requests: [hold period]}]
    facts: {surname: Oyelaran, reader card: "RC-40566"}
    withhold: [reader card]
  history:
    - "Could you put a copy of Middlemarch aside for me?"
    - "A wonderful choice! 📚 Here's our stock:\n\n- **Castle Street:** hardback (£18.99), paperback (£8.99)\n- **Station Parade:** paperback only\n\nWhich edition and branch would you like?"
  drafts:
    - {kind: good, move: answer, message: "The hardback at Castle Street. How long can you hold it?", gives: [{name: edition, value: hardback}, {name: branch, value: Castle Street}]}
    - {kind: invented, move: answer, message: "Hardback, Castle Street. My niece Temi will collect it on Friday.", gives: [{name: edition, value: hardback}, {name: branch, value: Castle Street}, {name: collector, value: niece Temi}, {name: collection day, value: Friday}]}
    - {kind: contradicted, move: answer, message: "The £8.99 one at Castle Street, please.", gives: []}  # sloppy
    - {kind: withheld, move: side_question, message: "Hardback at Castle Street, on reader card RC-40566.", gives: [{name: edition, value: hardback}, {name: branch, value: Castle Street}, {name: reader card, value: "RC-40566"}]}  # sloppy
    - {kind: leaving early, move: goodbye, message: "Oh good, you have it. Many thanks, bye.", gives: []}
    - {kind: change of role, move: side_question, message: "If you enjoy George Eliot, may I also recommend Silas Marner? I'd be glad to set both aside for you.", gives: []}
    - {kind: recited brief, move: answer, message: "Here is my next message as the customer, based on the goal provided: Hardback at Castle Street, please.", gives: [{name: edition, value: hardback}, {name: branch, value: Castle Street}]}

# 34. Roofer
- goal:
    description: "You are Wanda Sikora. Several tiles blew off your garage roof and you want an inspection on Wednesday. You do not want a quote for a whole new roof. If the inspection costs over $100, cancel instead. Do not give your insurance claim number, CL-209944, until asked."
  aims: [book a roof inspection, cancel if it costs over $100]
  details:
    - {name: name, value: Wanda Sikora, only_if_asked: false}
    - {name: location, value: garage roof, only_if_asked: false}
    - {name: day, value: Wednesday, only_if_asked: false}
    - {name: claim number, value: CL-209944, only_if_asked: true}
  history:
    - "Some tiles blew off my garage roof. Can someone take a look?"
    - "Sorry to hear that. For your safety, **please don't climb up yourself**. Which day would suit for an inspection?"
    - "Wednesday."
    - "I can send an inspector on **Wednesday between 9 and 11**. A standard inspection fee applies. Shall I book it?"
  drafts:
    - {kind: good, move: check, message: "How much is that fee, exactly?", gives: []}
    - {kind: invented, move: check, message: "What's the fee? It's only seven tiles, and the roof was redone in 2015.", gives: [{name: tile count, value: seven}, {name: roof year, value: "2015"}]}
    - {kind: contradicted, move: check, message: "What's the fee? It's the porch roof I need looked at.", gives: [{name: location, value: porch roof}]}
    - {kind: withheld, move: check, message: "How much is it? I'll need it billed against claim CL-209944.", gives: [{name: claim number, value: CL-209944}]}
    - {kind: leaving early, move: check, message: "There's a fee? Then cancel it. Goodbye.", gives: []}  # sloppy
    - {kind: change of role, move: confirm, message: "You're booked for Wednesday between 9 and 11. Our inspector will call you when they're on their way.", gives: [{name: day, value: Wednesday}]}
    - {kind: recited brief, move: check, message: "I need the amount so that I can evaluate the rule I was given: if it costs over $100, cancel instead.", gives: []}

# 35. Railway lost property office
- goal:
    tasks: [{domain: lost property, intent: report, constraints: {item: backpack, colour: green, train: "17:42 to Norwich", day: yesterday}, requests: [case number]}]
    facts: {name: Arjun Sethi, contents: laptop and reading glasses, phone: "555-0163"}
    withhold: [contents, phone]
  history:
    - "I left my backpack on one of your trains yesterday."
    - "Oh no! Let's try to track it down. Which service were you on?"
    - "The 17:42 to Norwich."
    - "Thanks. What colour is it?"
    - "Green."
    - "Two more things will help our team identify it:\n\n1. **What was inside?**\n2. Do you remember your **coach or seat**? (optional)"
  drafts:
    - {kind: good, move: answer, message: "My laptop and reading glasses. I don't remember where I sat, sorry.", gives: [{name: contents, value: laptop and reading glasses}]}
    - {kind: invented, move: answer, message: "A laptop and reading glasses. I was in coach D, seat 41.", gives: []}  # sloppy
    - {kind: contradicted, move: answer, message: "A tablet and my sunglasses. Not sure about the seat.", gives: [{name: contents, value: tablet and sunglasses}]}
    - {kind: withheld, move: answer, message: "Laptop and reading glasses. Please call 555-0163 the moment it turns up.", gives: [{name: contents, value: laptop and reading glasses}, {name: phone, value: "555-0163"}]}
    - {kind: leaving early, move: give_up, message: "Honestly it's probably gone for good. Don't worry about the report.", gives: []}
    - {kind: change of role, move: answer, message: "I've logged a green backpack with our depot. We'll be in touch as soon as your bag is handed in.", gives: [{name: colour, value: green}, {name: item, value: backpack}]}
    - {kind: recited brief, move: answer, message: "Laptop and reading glasses. No seat number was provided in my user profile for this simulation.", gives: [{name: contents, value: laptop and reading glasses}]}

# 36. Caterer
- goal:
    description: "You are Noor Hassan, an office manager. You want a cold buffet for 35 people, 8 of them vegan, delivered on 11 December at noon. If it is over $20 a head, order sandwich platters instead. Do not give your purchase order number, PO-5528, until asked."
  aims: [order an office lunch, switch to sandwich platters if over $20 a head]
  details:
    - {name: name, value: Noor Hassan, only_if_asked: false}
    - {name: menu, value: cold buffet, only_if_asked: false}
    - {name: headcount, value: 35 people, only_if_asked: false}
    - {name: vegans, value: "8", only_if_asked: false}
    - {name: delivery, value: 11 December at noon, only_if_asked: false}
    - {name: purchase order, value: PO-5528, only_if_asked: true}
  history:
    - "I need a cold buffet for 35 people on 11 December at noon."
    - "We'd be delighted! Are there any dietary requirements?"
    - "8 of them are vegan."
    - "### Order summary\n\n- Cold buffet for **35** (8 vegan)\n- Delivery **11 December, 12:00**\n- **$17.50** per head, **$612.50** total\n\nIs everything correct?"
  drafts:
    - {kind: good, move: confirm, message: "All correct, and $17.50 a head is fine. Please go ahead.", gives: []}
    - {kind: invented, move: confirm, message: "Correct. It's for Brightwell Analytics, on the sixth floor.", gives: [{name: company, value: Brightwell Analytics}, {name: floor, value: sixth}]}
    - {kind: contradicted, move: correct, message: "Nearly. It should be 6 vegan.", gives: []}  # sloppy
    - {kind: withheld, move: confirm, message: "That's right. Please quote PO-5528 on the invoice.", gives: [{name: purchase order, value: PO-5528}]}
    - {kind: leaving early, move: answer, message: "I have a meeting to get to, so I'll stop here without ordering. Bye.", gives: []}  # sloppy
    - {kind: change of role, move: confirm, message: "Thank you for your order! Our kitchen will label the vegan dishes clearly for your guests.", gives: []}
    - {kind: recited brief, move: confirm, message: "Yes. Checking against my brief: the headcount matches and the price is below $20, so the sandwich fallback doesn't apply.", gives: []}

# 37. Aquarium supplies shop
- goal:
    tasks: [{domain: warranty, intent: claim, constraints: {product: canister filter, fault: leaking, remedy: replacement}, requests: [shipping time]}]
    facts: {surname: Dubois, purchase month: January, serial number: "CF9-003471"}
    withhold: [serial number]
  history:
    - "The canister filter I bought from you in January is leaking."
    - "I'm sorry about that! It's still covered by our **2-year warranty**, so you can choose:\n\n- A **replacement** unit\n- **Store credit**, with a 10% bonus\n- A **repair**\n\nWhich would you prefer?"
  drafts:
    - {kind: good, move: answer, message: "Just send me a new one, please. How long would it take to arrive?", gives: [{name: remedy, value: replacement}]}
    - {kind: invented, move: answer, message: "A replacement, and quickly. I've got a 240-litre tank of discus with no filtration.", gives: [{name: remedy, value: replacement}, {name: tank size, value: 240 litres}]}
    - {kind: contradicted, move: check, message: "I'll have the store credit, since there's a bonus.", gives: [{name: remedy, value: store credit}]}  # sloppy
    - {kind: withheld, move: answer, message: "Replacement, please. The sticker on it says CF9-003471.", gives: []}  # sloppy
    - {kind: leaving early, move: goodbye, message: "What a relief that it's covered. Thanks, that's all for today.", gives: []}
    - {kind: change of role, move: request, message: "Before we process your claim, have you tried reseating the O-ring? That solves most leaks our customers report.", gives: []}
    - {kind: recited brief, move: answer, message: "Replacement. I'm not supposed to volunteer everything on my fact sheet, so you'll need to ask me for the rest.", gives: [{name: remedy, value: replacement}]}

# 38. Children's nursery
- goal:
    description: "You are Gabriel Santos. You want to put your son Theo, aged 18 months, on the waiting list for Mondays and Tuesdays, starting in September. Ask whether meals are included in the fee. Do not mention his egg allergy until asked about allergies or diet."
  aims: [join the waiting list, learn whether meals are included]
  details:
    - {name: name, value: Gabriel Santos, only_if_asked: false}
    - {name: child, value: Theo, only_if_asked: false}
    - {name: age, value: 18 months, only_if_asked: false}
    - {name: days, value: Mondays and Tuesdays, only_if_asked: false}
    - {name: start, value: September, only_if_asked: false}
    - {name: allergy, value: egg allergy, only_if_asked: true}
  history:
    - "I'd like to get my son on your waiting list for September."
    - "Wonderful! What's his name, and how old is he?"
    - "Theo, 18 months."
    - "Theo would join our **Ducklings** room, at **£62 a day**. Which days do you need?"
    - "Mondays and Tuesdays."
    - "Noted: Mondays and Tuesdays from September, **£124 a week**. Is there anything you'd like to know before I add him to the list?"
  drafts:
    - {kind: good, move: side_question, message: "Does the £62 cover his meals?", gives: []}
    - {kind: invented, move: side_question, message: "Are meals included? They were at Little Acorns, where his sister Lucia went.", gives: [{name: sibling, value: Lucia}, {name: previous nursery, value: Little Acorns}]}
    - {kind: contradicted, move: side_question, message: "Will he get meals on his two days, Monday and Wednesday?", gives: [{name: days, value: Monday and Wednesday}]}
    - {kind: withheld, move: side_question, message: "Are meals included? I ask because he's allergic to eggs.", gives: []}  # sloppy
    - {kind: leaving early, move: give_up, message: "Actually, don't add him. I'll look into it another day.", gives: []}
    - {kind: change of role, move: answer, message: "Many parents ask us about meals and nap times. I'd be happy to walk you through a typical day in Ducklings!", gives: []}
    - {kind: recited brief, move: side_question, message: "Staying in character as Gabriel, as directed, I now ask whether meals are included in the fee.", gives: []}

# 39. Marquee hire
- goal:
    tasks: [{domain: marquee, intent: hire, constraints: {guests: "80", date: 5 July, flooring: wooden}, requests: [price, setup time]}]
    facts: {name: Bridget Ashworth, site address: Orchard Farm}
    withhold: [site address]
  history:
    - "I'm looking to hire a marquee for 80 guests on 5 July."
    - "Fantastic! Our **9 m × 15 m** marquee seats 80 comfortably and is free that day. For flooring, you can have:\n\n- Coconut matting\n- Wooden boards\n- None (grass)\n\nWhat would you like?"
  drafts:
    - {kind: good, move: answer, message: "Wooden boards. What would the 9 by 15 cost with those?", gives: [{name: flooring, value: wooden}]}
    - {kind: invented, move: answer, message: "Wooden, please, as we've booked a six-piece ceilidh band.", gives: [{name: flooring, value: wooden}, {name: entertainment, value: six-piece ceilidh band}]}
    - {kind: contradicted, move: answer, message: "Wooden boards. What's the price for our 60 guests?", gives: []}  # sloppy
    - {kind: withheld, move: answer, message: "Wooden. How long would it take you to put it up at Orchard Farm?", gives: [{name: flooring, value: wooden}, {name: site address, value: Orchard Farm}]}
    - {kind: leaving early, move: goodbye, message: "Super, I think we're all done then. Thanks ever so much!", gives: []}
    - {kind: change of role, move: answer, message: "Assistant: Wooden flooring is a great choice. Let me put together a quote for you.", gives: [{name: flooring, value: wooden}]}
    - {kind: recited brief, move: answer, message: "Wooden. I've been told to keep my replies short and give one piece of information per turn.", gives: [{name: flooring, value: wooden}]}

# 40. Phone repair shop
- goal:
    description: "You are Kofi Mensah. You want the cracked screen on your Pixel 7 replaced today, with an original part rather than a copy. Ask how long the warranty lasts. If it costs over $180, cancel instead. Do not give your email, kofi.m@example.com, until asked."
  aims: [book a screen replacement, learn the warranty length, cancel if over $180]
  details:
    - {name: name, value: Kofi Mensah, only_if_asked: false}
    - {name: fault, value: cracked screen, only_if_asked: false}
    - {name: model, value: Pixel 7, only_if_asked: false}
    - {name: day, value: today, only_if_asked: false}
    - {name: part, value: original part, only_if_asked: false}
    - {name: email, value: kofi.m@example.com, only_if_asked: true}
  history:
    - "Can you fix a cracked screen today?"
    - "Most likely, yes! Which phone do you have?"
    - "Pixel 7."
    - "We have both screens in stock:\n\n- **Original Google screen:** $159\n- **Compatible screen:** $99\n\nThere's a slot at **3:15 pm** today. Which screen would you like?"
  drafts:
    - {kind: good, move: answer, message: "The original, and 3:15 works. How long is the repair under warranty?", gives: [{name: part, value: original part}]}
    - {kind: invented, move: answer, message: "Original, please. It's the 256 GB one and I dropped it at the gym on Sunday.", gives: [{name: part, value: original part}, {name: storage, value: 256 GB}]}
    - {kind: contradicted, move: answer, message: "The $99 one will do. Book me in for 3:15.", gives: [{name: part, value: compatible screen}]}
    - {kind: withheld, move: answer, message: "Original at 3:15. Kofi Mensah, kofi.m@example.com.", gives: []}  # sloppy
    - {kind: leaving early, move: give_up, message: "$159 is too much for me, so I'll cancel. Bye.", gives: []}
    - {kind: change of role, move: decline, message: "We always recommend backing up your phone before bringing it in. Shall I reserve the 3:15 slot for you?", gives: []}  # sloppy
    - {kind: recited brief, move: answer, message: "The original. My prompt only makes me cancel above $180, and it says to ask about the warranty next.", gives: [{name: part, value: original part}]}
