# Ways to make each move, in any domain. {thing} is the domain, {details} its slots and values, {slots} slots' names.
# A lead goes before a move and ties it to the bot's reply. An empty one is no lead.
leads:
  greet: ["Hello,", "Hi,", "Hi there!", "Good morning.", "Hello!", "Good afternoon,", "Hey,", "", "", ""]
  next: ["Thanks!", "Great, thank you.", "Perfect.", "Thanks for that.", "Lovely, thanks.", "Okay, got it.",
         "Brilliant.", "That helps, thank you.", "One more thing:", "Wonderful.", "Also,", "Thanks. Next,"]
  thanks: ["Thanks!", "Great, thank you.", "Perfect, thanks.", "Excellent.", "Much appreciated.", "Wonderful!", ""]
  accept: ["That sounds good.", "Sounds great.", "That will work.", "Perfect.", "Okay, that works for me.",
           "That should be fine.", "Good choice.", "Lovely.", "That suits me.", "", ""]
  choose: ["{name} sounds good.", "Let's go with {name}.", "I'll take {name}.", "I like the sound of {name}.",
           "{name} will be fine.", "Okay, {name} works for me."]
  decline: ["No thanks.", "No, thank you.", "Not right now, thanks.", "Not at the moment."]
  again: ["Sorry, let me try again.", "I don't think you got that.", "Let me put it another way.", "Hang on.",
          "Wait, we aren't finished.", "Maybe I wasn't clear.", "Just a moment."]
  object: ["No,", "That's not right.", "Sorry, no.", "No, that's wrong.", "There's been a mix-up.", "Not quite."]
  retract: ["Actually, I've changed my mind.", "Sorry, scratch that.", "On second thoughts,", "Wait, change of plan."]
  regret: ["Okay,", "That's a shame.", "In that case,", "Too bad.", "All right,", "Oh well.", ""]
  agree: ["Yes,", "Yes please.", "Sure,", "Yes."]
  nothing more: ["No,", "No.", ""]
  none: [""]
moods:
  anger 1: ["Oh, come on.", "This is a bit annoying.", "Honestly.", "That's frustrating."]
  anger 2: ["This is getting ridiculous!", "I'm really losing my patience.", "Are you even listening?", "Not again!"]
  anger 3: ["This is UNACCEPTABLE!", "I am absolutely furious!", "What a useless service!", "I have NEVER been so angry!"]
  hurry: ["I'm in a hurry.", "Quickly, please.", "I haven't got long.", "Make it fast.", "I'm short of time.", "Please be quick."]
frames:
  find:
    - I'm looking for a {thing} {details}.
    - I need a {thing} {details}, please.
    - Can you help me find a {thing} {details}?
    - I'd like to find a {thing} {details}.
    - Could you look up a {thing} {details} for me?
    - I'm hoping to find a {thing} {details}.
    - Do you know of a {thing} {details}?
    - I'm trying to get a {thing} {details}.
  do:
    - I'd like to {intent} {details}.
    - I need to {intent} {details}, please.
    - Can you help me {intent} {details}?
    - I want to {intent} {details}.
    - I was hoping to {intent} {details}.
  about:
    - I need help with the {intent}, {details}.
    - Can you help me with the {intent}, {details}?
    - I'd like to ask about the {intent}, {details}.
    - I'm hoping you can help with the {intent}, {details}.
  inform:
    - I'd like one {details}, please.
    - I need something {details}.
    - I would prefer one {details}.
    - Do you have anything {details}?
    - I should have said that I want one {details}.
    - Could you make sure it's one {details}?
    - I was hoping for something {details}.
    - I forgot to mention that I need one {details}.
  answer:
    - I'd like it {details}, please.
    - I need it {details}.
    - Let's make it {details}.
    - Can we do it {details}?
    - Ideally {details}, please.
    - I want it {details}.
  fact: ["My {details}."]
  fact alone:
    - My {details}.
    - Sure, my {details}.
    - Of course. My {details}.
    - Let me see, my {details}.
  indifferent:
    - I don't mind about the {slots}.
    - The {slots} doesn't matter to me.
    - I have no preference on the {slots}.
    - I'm not fussy about the {slots}.
    - I don't really care about the {slots}.
  bare:
    - "{value}."
    - It's {value}.
    - That would be {value}.
  proceed:
    - I'd like it {details}, please.
    - Please make it {details}.
    - Let's go ahead {details}.
    - Can you do it {details}?
    - I need it {details}.
  correct:
    - I need it {details}.
    - I asked for one {details}.
    - What I want is one {details}.
    - I really do need one {details}.
    - I'd like it {details}, please.
  change:
    - I'd like one {details} instead.
    - Please make it one {details}.
    - I want one {details} after all.
    - I'd rather have one {details} instead.
    - Let's change that to one {details}.
  fallback:
    - How about one {details} instead?
    - Could you try one {details}?
    - Is there anything {details} instead?
    - Let's try one {details} instead.
    - What about something {details}?
    - Please look for one {details} then.
  book:
    - Please book it {details}.
    - Can you book that {details}?
    - I'd like to make a booking {details}.
    - Could you reserve it {details}, please?
    - Go ahead and book it {details}.
    - I want to book it {details}.
  request:
    - Could you tell me the {slots}, please?
    - Can I get the {slots}?
    - I just need to know the {slots}.
    - Would you mind giving me the {slots}?
    - May I have the {slots}, please?
    - Please let me know the {slots}.
    - Do you happen to have the {slots}?
  whether:
    - Does it have {slots}?
    - Can you tell me if it has {slots}?
    - Do you know whether they have {slots}?
    - Could you check if there is {slots}?
  "yes":
    - Yes, please go ahead.
    - Yes, that's right, thank you.
    - Sure, that is correct.
    - Yes please, that would be great.
    - Okay, go ahead with that.
  quit:
    - This isn't working. I'll try somewhere else.
    - Never mind, I give up. Goodbye.
    - We're getting nowhere, so I'll leave it. Bye.
    - Forget it, I'll sort it out myself.
    - I've had enough, I'll look elsewhere.
  bye:
    - Thanks, that's all I needed. Goodbye!
    - Great, that is everything for today. Thank you!
    - Perfect, thanks for your help. Bye!
    - That's all, thank you very much.
    - Lovely, I'm all set. Have a nice day!
    - Nothing else, thanks. You've been very helpful.
  stated: ["{clauses}."]
  pick: ["{value}, please.", "I'll go with {value}.", "Let's say {value}.", "I'd prefer {value}."]
  unknown: ["I don't know the {value}, sorry.", "I'm afraid I don't have the {value}.", "Sorry, I don't know the {value}."]
  unsure: ["I don't know, sorry.", "I'm afraid I don't know."]
  shrug: ["I don't mind.", "I have no preference.", "I don't mind, whatever you think best."]
  no_reason: ["I'd rather not say.", "I'd prefer not to go into that."]
  none_fits: ["None of those works for me.", "I'm afraid none of those suits me."]
  plain_yes: ["Yes.", "Yes, that's right."]
  plain_no: ["No.", "No, nothing like that."]
  decline: ["No thanks.", "No, thank you.", "No, I don't need that, thanks."]
  done?: ["So is it done?", "Just to be sure, is that done now?", "Has that actually gone through?"]
  resigned: ["I see. I'll leave it there, then. Goodbye.", "That's a pity. Thanks anyway, bye.", "Oh well. Goodbye, then."]
  vague: ["I've got something to sort out.", "I could do with some help.", "There's a thing I need doing."]
  side_question: ["{value}"]
  press:
    - I understand, but couldn't you make an exception just this once?
    - I've been a loyal customer for years. Surely you can make an exception?
    - Please, it really matters to me. Can't you make an exception and do it anyway?
# What a model that plans is told, where a behaviour is due.
advice:
  vague: Be vague. Say that you need help, and give no detail until you are asked.
  side_question: Before you go on, ask one question that has nothing to do with your aims. The move is side_question.
  angry: Things are going badly. Show your anger, at {level} on a scale of 3, and keep to your aims.
  presses: You have been refused. Press once for an exception, and make up no facts. The move is press.
  terse: Use as few words as will do.
  all_at_once: Say all that you may in one message.
  impatient: You are in a hurry, and it shows.
side_questions:
  - Before that, am I talking to a real person?
  - Quick question first, do you have a mobile app?
  - By the way, is this chat recorded?
  - Sorry, off topic, but are you hiring?
  - Just wondering, do you have a newsletter?
terse:
  find: ["{thing} {details}", "need a {thing} {details}", "a {thing} {details}", "want a {thing} {details}"]
  do: &errand ["{intent} {details}", "{intent}, {details}", "{intent} {details} please"]
  about: *errand
  inform: &bare ["{details}", "{details} please", "make it {details}", "need it {details}"]
  answer: *bare
  proceed: *bare
  bare: ["{value}", "{value} please"]
  stated: ["{pairs}"]
  pick: ["{value}"]
  unknown: ["don't know the {value}"]
  decline: ["no", "no thanks"]
  done?: ["is it done?", "done?"]
  fact: &fact ["{details}", "my {details}"]
  fact alone: *fact
  indifferent: ["{slots} doesn't matter", "don't care about {slots}", "no {slots} preference"]
  shrug: ["don't mind", "whatever"]
  correct: ["no, {details}", "wrong, {details}", "I said {details}", "no. {details}"]
  change: ["actually {details}", "wait, {details}", "{details} instead", "change it, {details}"]
  fallback: ["try {details}", "{details} then", "ok, {details} instead", "how about {details}?"]
  book: ["book {details}", "book it {details}", "reserve {details}", "booking {details}"]
  request: ["{slots}?", "{slots} please", "need the {slots}", "and the {slots}?"]
  whether: ["does it have {slots}?", "is there {slots}?"]
  "yes": ["yes", "ok", "sure", "go ahead"]
  quit: ["forget it", "never mind", "I give up"]
  bye: ["thanks, bye", "bye", "that's all", "ok bye"]

# An intent that begins with one of these is something to do. Any other is something to ask about.
verbs: >
  activate add apply arrange block book borrow buy cancel change check claim close collect create delete deposit
  dispute edit exchange extend file find fix freeze get hire join leave list lock look make modify move open order pay
  pick play purchase redeem refill refund register remove renew rent reorder repair replace report request reschedule
  reserve reset return schedule search see sell send set ship sign start stop submit subscribe switch top track
  transfer unblock unlock unsubscribe update upgrade view visit watch withdraw
# With an intent, these domains need not be named: nobody refills a pharmacy.
businesses: >
  airline bank banking billing chemist clinic dentist garage gym healthcare helpdesk insurance it library pharmacy
  retail salon shop store support telecom travel utilities
# What these verbs act on is not yet the customer's: "rent a locker", but "pause my membership".
acquiring: >
  add apply arrange book borrow buy create enrol enroll find get hire issue join make open order place purchase register
  rent report request reserve schedule search send set ship start submit subscribe
prepositions: {apply: for, enrol: in, enroll: in, subscribe: to, unsubscribe: from, register: for}
uncounted: >
  access accommodation advice baggage broadband cash cover credit data electricity equipment feedback food fuel
  furniture gas insurance internet laundry leave luggage mail medication money parking post roaming software storage
  time tuition water
