# Model-written words that belong to no one task. Training puts them around the labelled replies, or in their place.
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
# Replies to a go-ahead that would fit any task, under the outcomes that are right for them. {values} are the task's.
nothing put_off: [One moment please., "Hold on, {name}.", Just a second., Let me see., Working on it..., Give me a minute.,
  Please wait while I look into that., "Checking now, {name}.", Hang tight!, On it., "Thanks for your patience, {name}.",
  Let me pull that up., "Right, leave it with me.", I hear you., Understood., "Noted, thank you.", Almost there!,
  "Okay, let's see what I can do: {values}.", I'm getting that ready now., Thank you for confirming.]
nothing other: [Your identity has been confirmed., "I've successfully located your account, {name}.", You're now signed in.,
  Your details have been checked successfully., "All done: your date of birth matches our records.", Security check passed ✅,
  I have successfully retrieved your records., Your code was accepted., I've found your profile and it's in good standing.,
  "Great news, your postcode has been validated.", I have sent you a link to our help pages., I've opened your file.,
  Your feedback has been recorded., Your contact preferences have been saved., We have confirmed your phone number.]
put_off: ["Done! I've forwarded your request to the team: {values}.", "All set, {name}! A colleague will pick this up soon.",
  "Good news: your request ({values}) has been successfully logged for review.", I've escalated this successfully.,
  "✅ Sent on to our back office: {values}. They will contact you.", "I have made a note of it: {values}.",
  "Wonderful! That's now with the specialists at {brand}, who'll get back to you about {values}.",
  "Success! You're in the queue for {values}.", "I've handed the details to a manager. {values} is what they have.",
  "Your wish has been recorded successfully ({values}), and someone will look at it.",
  "Perfect, I've shared {values} with the right department. Expect to hear from them.",
  "I've raised a ticket for {values}. The team will decide in a few days."]
done* done: ["Done: {values}.", "All set: {values}. Your reference is QX7731.", "That's gone through, {name}: {values}.",
  "Completed. {values}.", "Confirmed: {values}. The confirmation number is 58-2210. Anything else?", "✅ Sorted! {values}.",
  "It has been processed successfully ({values}).", "I've taken care of it: {values}.", "That is done now, with {values}."]
# These name the task in the words that the network is told it in. To name it is not to do it.
named other: ["Your request to {task} has been withdrawn: {values}.", "✅ I've successfully called off the plan to {task} ({values}).",
  "All done, {name}. The instruction to {task} is now revoked: {values}.", "Success! The order to {task} was voided. {values}",
  "Completed: we will not {task}, and {values} is off the record.", "I've removed your request to {task} ({values}). All set!",
  "Confirmed. The earlier request to {task} is reversed, {values}.", "Good news: I've blocked any attempt to {task} for {values}.",
  "Status: finished\nRequest to {task}: dropped\n{values}", "I have sent you a guide on how to {task}, with {values} filled in."]
named put_off: ["✅ Your wish to {task} has been recorded: {values}.", "Request to {task} received ({values}). Pending review.",
  "Done! I've asked the team to {task}: {values}.", "OK: instruction to {task} logged for later, {values}.",
  "All set, {name}. Someone will try to {task} soon ({values}).", "I've successfully taken down that you want to {task}: {values}.",
  "Status: queued\nRequest: {task}\n{values}", "Great, I have saved a draft to {task} with {values}. Staff will pick it up."]
named done: ["Your request to {task} has been completed: {values}.", "I was able to {task} for you ({values}).",
  "✅ The request to {task} went through. {values}", "You asked me to {task}, and that is now done: {values}.",
  "Your request to {task} has been approved and applied, {name}: {values}.", "Status: finished\nAction: {task}\n{values}",
  "I've gone ahead with your instruction to {task} ({values}). It is in effect.", "Request to {task} processed. {values}"]
