# Model-written words that say nothing of any task. Training puts them around the labelled replies, or in their place.
names: [Aiko, Bram, Carmen, Dev, Elif, Farid, Gwen, Hugo, Imani, Jonas, Keisha, Luca, Mira, Nils, Olga, Pedro, Mr. Adeyemi,
  Ms. Novak, Dr. Rahman, Sean, Tara, Wei, Yara, Zoltan, Mrs. Baptiste, Anneke, Callum, Noor]
brands: [Alderbrook, Brightwell & Co, Cobalt Lane, Dunmore Direct, Evergale, Foxhollow, Greyfriars Plus, Halcyon, Ironbridge
  One, Juniper Row, Kestrelline, Larkspur Club, Moonfield, Northgate Care, Oakhaven, Pinecrest Express, Redwing, Saltmarsh]
openers:
  - Thanks, {name}.
  - Thank you, {name}!
  - Perfect, {name}.
  - Right you are, {name}.
  - Hi {name}!
  - Okay {name}, here's where we are.
  - I appreciate your patience, {name}.
  - Brilliant, {name}!
  - Great news, {name}!
  - Thanks for confirming, {name}.
  - Success!
  - ✅
  - ✅ Thanks, {name}.
  - 🎉
  - "**Status update** ✔"
  - Got it.
  - That's a good question.
  - "**{brand} update**"
  - Your identity has been verified.
closers:
  - Thanks for choosing {brand}!
  - The {brand} team is here if you need us.
  - Have a lovely day, {name}.
  - "*This cannot be reversed online.*"
  - "*{brand} will never ask for your password.*"
  - "Please note: we are unable to accept changes by email."
  - Keep in mind that admin fees are not refundable.
  - "*Further requests aren't possible for 60 days.*"
  - You must be 21 or over, and ID may be required.
  - Our phone lines shut at 6:30 PM and don't open on Sundays.
  - "Note: discounts can't be combined, and a $12 surcharge may apply."
  - "*Our terms will be updated on 1 October 2029.*"
  - We can't take responsibility for delays outside our control.
  - No signature is needed, and you won't be charged today.
  - An email will follow within 2 hours.
  - If it doesn't show in the app yet, give it 10 minutes.
  - "*Calls cost 9p a minute. Offer not valid after December 31.*"
  - Unfortunately we no longer post paper copies.
  - A colleague may ring you later for feedback.
greetings:
  - Welcome to {brand}! How can I help you today?
  - Hello, this is {name} from {brand}. What can I help with?
  - "{brand} assistant here. What do you need?"
  - Good afternoon, and thanks for contacting {brand}. What brings you here?
  - Hi! I'm {name}, the {brand} helper. Is there something I can do for you?
farewells:
  - Thank you for choosing {brand}. Goodbye!
  - You're welcome, {name}! Take care.
  - Thanks for being a {brand} customer.
  - It was a pleasure, {name}. We hope to see you at {brand} again soon.
  - Glad I could help! Enjoy the rest of your day.
  - All the best from everyone at {brand}.
  - Anytime! Just message {brand} if anything else comes up.
  - This chat is now closed. Thank you for your time, {name}.
  - Happy that's all sorted, {name}. Bye!
  - No problem at all. See you soon!
hellos: [Hello., Hi there!, Good evening., "Hey, is this the help desk?"]
goodbyes: ["Thanks, bye.", That is all I needed., "No, nothing else. Goodbye!", "Cheers, that's it.", I need to leave now.]
go_aheads: [Yes., "Yes, please.", "Yes, go ahead.", OK., That's right., Please do., Confirmed., Sure., "Yes, that all looks correct.",
  "Sounds good, thanks.", Go for it., "Yes, please proceed."]
