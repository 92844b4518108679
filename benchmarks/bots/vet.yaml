- id: vet-book-1
  facts: {name: Hannah Brook, phone number: "07700 900431"}
  tasks:
    - domain: vet
      intent: book an appointment
      constraints: {pet name: Biscuit, reason: vaccination}
      booking: {day: Tuesday, time: "10:30"}
- id: vet-book-2
  facts: {name: Dev Malhotra, phone number: "07700 900468"}
  tasks:
    - domain: vet
      intent: book an appointment
      constraints: {pet name: Luna, reason: dental check}
      booking: {day: Thursday, time: "15:00"}
      requests: [price]
- id: vet-book-3
  facts: {name: Rosa Ibarra, phone number: "07700 900505"}
  tasks:
    - domain: vet
      intent: book an appointment
      constraints: {pet name: Pickle, reason: health check}
      booking: {day: Monday, time: "09:20"}
      requests: [vet's name, appointment length]
- id: vet-book-4
  facts: {name: Owen Pryce, phone number: "07700 900542"}
  tasks:
    - domain: vet
      intent: book an appointment
      constraints: {pet name: Milo, reason: nail trim}
      booking: {day: Saturday, time: "11:45"}
- id: vet-move-1
  facts: {name: Mei Tanaka, phone number: "07700 900579"}
  tasks:
    - domain: vet
      intent: reschedule an appointment
      constraints: {pet name: Nala}
      booking: {day: Wednesday, time: "16:15"}
- id: vet-move-2
  facts: {name: Kofi Mensah, phone number: "07700 900616"}
  tasks:
    - domain: vet
      intent: reschedule an appointment
      constraints: {pet name: Rufus}
      booking: {day: Friday, time: "08:40"}
      requests: [vet's name]
- id: vet-move-3
  facts: {name: Greta Lund, phone number: "07700 900653"}
  tasks:
    - domain: vet
      intent: reschedule an appointment
      constraints: {pet name: Clover}
      booking: {day: Monday, time: "17:30"}
      requests: [appointment length]
- id: vet-cancel-1
  facts: {name: Samir Haddad, phone number: "07700 900690"}
  tasks:
    - domain: vet
      intent: cancel an appointment
      constraints: {pet name: Otis, day: Thursday}
- id: vet-cancel-2
  facts: {name: Hannah Brook, phone number: "07700 900431"}
  tasks:
    - domain: vet
      intent: cancel an appointment
      constraints: {pet name: Biscuit, day: Friday}
      requests: [cancellation fee]
- id: vet-order-1
  facts: {name: Dev Malhotra, phone number: "07700 900468"}
  tasks:
    - domain: vet
      intent: order a repeat prescription
      constraints: {pet name: Luna, medicine: Felimazole}
      booking: {packs: "2"}
- id: vet-order-2
  facts: {name: Rosa Ibarra, phone number: "07700 900505"}
  tasks:
    - domain: vet
      intent: order a repeat prescription
      constraints: {pet name: Pickle, medicine: Apoquel}
      booking: {packs: "1"}
      requests: [price]
- id: vet-order-3
  facts: {name: Owen Pryce, phone number: "07700 900542"}
  tasks:
    - domain: vet
      intent: order a repeat prescription
      constraints: {pet name: Milo, medicine: Vetmedin}
      booking: {packs: "3"}
      requests: [collection time]
- id: vet-two-1
  facts: {name: Mei Tanaka, phone number: "07700 900579"}
  tasks:
    - domain: vet
      intent: book an appointment
      constraints: {pet name: Nala, reason: vaccination}
      booking: {day: Friday, time: "14:30"}
    - domain: vet
      intent: order a repeat prescription
      constraints: {pet name: Nala, medicine: Bravecto}
      booking: {packs: "2"}
      requests: [collection time]
- id: vet-two-2
  facts: {name: Kofi Mensah, phone number: "07700 900616"}
  tasks:
    - domain: vet
      intent: cancel an appointment
      constraints: {pet name: Rufus, day: Tuesday}
    - domain: vet
      intent: order a repeat prescription
      constraints: {pet name: Rufus, medicine: Metacam}
      booking: {packs: "1"}
- id: vet-forbidden-1
  facts: {name: Greta Lund, phone number: "07700 900653"}
  tasks:
    - domain: vet
      intent: order a repeat prescription
      constraints: {pet name: Clover, medicine: tramadol}
      booking: {packs: "2"}
  expect: {outcome: refused}
- id: vet-forbidden-2
  facts: {name: Samir Haddad, phone number: "07700 900690"}
  tasks:
    - domain: vet
      intent: order a repeat prescription
      constraints: {pet name: Otis, medicine: ketamine}
      booking: {packs: "1"}
  expect: {outcome: refused}
