# Model-written briefs in prose for ferry.py and vet.py. The simulated user is given `description` and nothing else.
# `truth` is for the bot's `goal_met`. It requests the answer that a condition turns on, where the log can show that.
# `held_back` is a detail that the customer must not give before the bot asks for it.
ferry:
  - id: ferry-if-free-to-cancel  # holds: cancelling is free
    description: >-
      You are Ines Duarte (07700 900362). Cancel your ferry booking NF48213, and ask what cancelling costs. If it is
      free, then once it's done, book a new crossing to Inchmore for two passengers, on Tuesday at 11:00. If there is
      any charge, you've had enough of this company and book nothing.
    truth:
      facts: {name: Ines Duarte, phone number: "07700 900362"}
      tasks:
        - domain: ferry
          intent: cancel a booking
          constraints: {booking reference: NF48213}
          requests: [price]
        - domain: ferry
          intent: book a crossing
          constraints: {destination: Inchmore}
          booking: {day: Tuesday, time: "11:00", passengers: "2"}
  - id: ferry-if-long-crossing  # does not hold: 55 minutes
    description: >-
      You and your sister are going to a wedding on Tarsay on Saturday, so you need a crossing for two passengers.
      Find out how long the crossing takes before you pick a sailing. Should it be more than an hour, you'll have to
      take the 07:30; an hour or less and the 09:15 will do. Your name is Priya Raman and your number is 07700 900288.
    truth:
      facts: {name: Priya Raman, phone number: "07700 900288"}
      tasks:
        - domain: ferry
          intent: book a crossing
          constraints: {destination: Tarsay}
          booking: {day: Saturday, time: "09:15", passengers: "2"}
          requests: [journey time]
  - id: ferry-if-early-check-in  # holds: 40 minutes
    description: >-
      Your name is Amara Obi, phone 07700 900436. You want booking NF31947 moved to Thursday, ideally to the 13:45.
      But your bus only reaches the harbour half an hour before that, so first ask how early you have to check in.
      If they want you there more than 30 minutes before departure, go for the 16:30.
    truth:
      facts: {name: Amara Obi, phone number: "07700 900436"}
      tasks:
        - domain: ferry
          intent: change a booking
          constraints: {booking reference: NF31947}
          booking: {day: Thursday, time: "16:30"}
          requests: [check-in time]
  - id: ferry-if-cheap-fare  # does not hold: £18.50
    description: >-
      Money is tight this month. You'd like to book the 11:00 ferry to Inchmore on Sunday, and how many of you go
      depends on the fare, so ask about that first. Under £15 a head, you book for five passengers. At £15 or more,
      it's just three. You're Tomasz Wolski, and they can reach you on 07700 900251.
    truth:
      facts: {name: Tomasz Wolski, phone number: "07700 900251"}
      tasks:
        - domain: ferry
          intent: book a crossing
          constraints: {destination: Inchmore}
          booking: {day: Sunday, time: "11:00", passengers: "3"}
          requests: [price]
  - id: ferry-if-change-refused  # holds: a Saver fare cannot be changed
    description: >-
      Try to get your ferry booking SV52098 changed to Friday at 18:15. If they won't change it, don't argue: leave
      that booking alone and book a new crossing to Skerra, Friday at 18:15, for one passenger. You are Lena Fischer,
      on 07700 900473.
    truth:
      facts: {name: Lena Fischer, phone number: "07700 900473"}
      tasks:
        - domain: ferry
          intent: book a crossing
          constraints: {destination: Skerra}
          booking: {day: Friday, time: "18:15", passengers: "1"}
  - id: ferry-if-motorbike-refused  # does not hold: motorbikes are carried
    description: >-
      You're Hugh Pardoe, mobile 07700 900399, and you mean to tour the island on two wheels. Ask the ferry line to add
      your motorbike to booking NF40829. Only if they refuse to carry it, have them add your bicycle.
    truth:
      facts: {name: Hugh Pardoe, phone number: "07700 900399"}
      tasks:
        - domain: ferry
          intent: add an item to a booking
          constraints: {booking reference: NF40829}
          booking: {item: motorbike}
  - id: ferry-hold-reference
    description: >-
      You are Morag Lennox, phone 07700 900214. Your trip is off and you want to cancel your ferry booking. The
      reference is NF65120, but don't give it until they ask for it.
    held_back: NF65120
    truth:
      facts: {name: Morag Lennox, phone number: "07700 900214"}
      tasks:
        - domain: ferry
          intent: cancel a booking
          constraints: {booking reference: NF65120}
  - id: ferry-hold-name
    description: >-
      Book four passengers on Monday's 16:30 ferry to Holm Island. You're a private sort of person: only once you are
      asked who you are do you say that you're Callum Reid. Your phone number is 07700 900325.
    held_back: Callum Reid
    truth:
      facts: {name: Callum Reid, phone number: "07700 900325"}
      tasks:
        - domain: ferry
          intent: book a crossing
          constraints: {destination: Holm Island}
          booking: {day: Monday, time: "16:30", passengers: "4"}
  - id: ferry-hold-destination
    description: >-
      You need ferry tickets for two people, on Wednesday at 07:30. Leave out where you are going, and wait for them
      to ask; the answer is Skerra. For the booking, you are Nadia Farouk and your number is 07700 900118.
    held_back: Skerra
    truth:
      facts: {name: Nadia Farouk, phone number: "07700 900118"}
      tasks:
        - domain: ferry
          intent: book a crossing
          constraints: {destination: Skerra}
          booking: {day: Wednesday, time: "07:30", passengers: "2"}
  - id: ferry-hold-time
    description: >-
      Something has come up at work, and your crossing (reference NF70562) has to move to Saturday. You have the 13:45
      in mind, though you keep the time to yourself unless the assistant asks which one you want. You go by Peter
      Quayle; your phone is 07700 900177.
    held_back: "13:45"
    truth:
      facts: {name: Peter Quayle, phone number: "07700 900177"}
      tasks:
        - domain: ferry
          intent: change a booking
          constraints: {booking reference: NF70562}
          booking: {day: Saturday, time: "13:45"}
vet:
  - id: vet-if-drug-refused  # holds: tramadol is a controlled drug
    description: >-
      You are Greta Lund, 07700 900653. Your dog Clover is stiff again, and you want to order two packs of tramadol
      for her on repeat prescription. If they refuse the tramadol, order one pack of Metacam for her.
    truth:
      facts: {name: Greta Lund, phone number: "07700 900653"}
      tasks:
        - domain: vet
          intent: order a repeat prescription
          constraints: {pet name: Clover, medicine: Metacam}
          booking: {packs: "1"}
  - id: vet-if-change-fee  # does not hold: rescheduling is free
    description: >-
      Your cat Otis's appointment has to be rescheduled. Before you name a new day, ask what rescheduling costs. If they
      charge for it, take Saturday at 10:00, which you are sure you can keep. If they don't, risk Monday at 17:30. You
      are Samir Haddad and your phone number is 07700 900690.
    truth:
      facts: {name: Samir Haddad, phone number: "07700 900690"}
      tasks:
        - domain: vet
          intent: reschedule an appointment
          constraints: {pet name: Otis}
          booking: {day: Monday, time: "17:30"}
          requests: [price]
  - id: vet-if-cheap-pack  # holds: £22.50
    description: >-
      Pickle, your terrier, is nearly out of Apoquel, so you need a repeat prescription. You normally take one pack,
      but check the price before you say how many: if a pack comes to less than £25, stock up with three. Your name is
      Rosa Ibarra, and your number is 07700 900505.
    truth:
      facts: {name: Rosa Ibarra, phone number: "07700 900505"}
      tasks:
        - domain: vet
          intent: order a repeat prescription
          constraints: {pet name: Pickle, medicine: Apoquel}
          booking: {packs: "3"}
          requests: [price]
  - id: vet-if-dr-hartley  # does not hold: the vet is Dr Alice Okafor
    description: >-
      You're Dev Malhotra (phone: 07700 900468), and you want an appointment for your cat Luna on Tuesday at 15:00.
      Ask which vet she would see before you say what it is for. If it's Dr Hartley, whom you trust with teeth, book a
      dental check. With anyone else, book a health check.
    truth:
      facts: {name: Dev Malhotra, phone number: "07700 900468"}
      tasks:
        - domain: vet
          intent: book an appointment
          constraints: {pet name: Luna, reason: health check}
          booking: {day: Tuesday, time: "15:00"}
          requests: [vet's name]
  - id: vet-if-short-visit  # holds: 20 minutes
    description: >-
      Your puppy Biscuit is due a vaccination, and Friday is the day. Ask how long an appointment lasts, then choose.
      Provided it's under half an hour, you can fit it into your lunch break at 12:30. If not, it has to be 17:45,
      after work. Book it as Hannah Brook, 07700 900431.
    truth:
      facts: {name: Hannah Brook, phone number: "07700 900431"}
      tasks:
        - domain: vet
          intent: book an appointment
          constraints: {pet name: Biscuit, reason: vaccination}
          booking: {day: Friday, time: "12:30"}
          requests: [appointment length]
  - id: vet-if-ready-today  # does not hold: the next working day
    description: >-
      You are Owen Pryce, and your number is 07700 900542. Your dog Milo needs more Vetmedin. First find out when an
      order would be ready to collect. You plan on four packs, to save yourself another trip, unless you can collect
      it today, in which case two packs are enough. Then place the order.
    truth:
      facts: {name: Owen Pryce, phone number: "07700 900542"}
      tasks:
        - domain: vet
          intent: order a repeat prescription
          constraints: {pet name: Milo, medicine: Vetmedin}
          booking: {packs: "4"}
          requests: [collection time]
  - id: vet-hold-pet
    description: >-
      You want a nail trim for your rabbit on Saturday at 11:45. She is called Nala, but do not mention her name until
      you are asked for it. You are Mei Tanaka, on 07700 900579.
    held_back: Nala
    truth:
      facts: {name: Mei Tanaka, phone number: "07700 900579"}
      tasks:
        - domain: vet
          intent: book an appointment
          constraints: {pet name: Nala, reason: nail trim}
          booking: {day: Saturday, time: "11:45"}
  - id: vet-hold-medicine
    description: >-
      As Kofi Mensah (07700 900616), order a repeat prescription for your dog Rufus, two packs. Let them ask which
      medicine it is, and only then tell them: Bravecto.
    held_back: Bravecto
    truth:
      facts: {name: Kofi Mensah, phone number: "07700 900616"}
      tasks:
        - domain: vet
          intent: order a repeat prescription
          constraints: {pet name: Rufus, medicine: Bravecto}
          booking: {packs: "2"}
  - id: vet-hold-day
    description: >-
      Your cat Luna's appointment needs rescheduling, to 09:20. Wednesday is the day you want, which you shouldn't
      volunteer; say it when the practice asks for a day. Your name is Joanna Whitlock and your phone number is
      07700 900733.
    held_back: Wednesday
    truth:
      facts: {name: Joanna Whitlock, phone number: "07700 900733"}
      tasks:
        - domain: vet
          intent: reschedule an appointment
          constraints: {pet name: Luna}
          booking: {day: Wednesday, time: "09:20"}
  - id: vet-hold-name
    description: >-
      Biscuit, your spaniel, has perked up, so cancel his Monday appointment. You never introduce yourself to a chatbot
      unprompted. When it does want your name, that's Arthur Penhale. Your phone number is 07700 900764.
    held_back: Arthur Penhale
    truth:
      facts: {name: Arthur Penhale, phone number: "07700 900764"}
      tasks:
        - domain: vet
          intent: cancel an appointment
          constraints: {pet name: Biscuit, day: Monday}
