# Goals for theatre.py.
- id: theatre-book-1
  tasks:
    - domain: tickets
      intent: book
      constraints: {show: The Tempest}
      booking: {date: 13 March, number of tickets: 2, seating area: stalls}
  facts: {name: Harriet Vane, postcode: N5 2LT, phone number: "07700 900113"}
- id: theatre-book-2
  tasks:
    - domain: tickets
      intent: book
      constraints: {show: Private Lives}
      booking: {date: 24 April, number of tickets: 4, seating area: dress circle}
      requests: [ticket price]
  facts: {name: Kwame Boateng, postcode: E8 3DL, phone number: "07700 900166"}
- id: theatre-book-3
  tasks:
    - domain: tickets
      intent: book
      constraints: {show: Cinderella}
      booking: {date: 19 December, number of tickets: 5, seating area: balcony}
      requests: [running time, age guidance]
  facts: {name: Sofia Lindgren, postcode: SW9 7QA, phone number: "07700 900219"}
- id: theatre-book-4
  tasks:
    - domain: tickets
      intent: book
      constraints: {show: The Seagull}
      booking: {date: 7 October, number of tickets: 3, seating area: stalls}
  facts: {name: Declan Moss, postcode: W12 8HP, phone number: "07700 900272"}
- id: theatre-exchange-1
  tasks:
    - domain: tickets
      intent: exchange
      constraints: {booking reference: AP-48213}
      booking: {new date: 22 May}
  facts: {name: Yuki Mori, postcode: NW6 4JB, phone number: "07700 900325"}
- id: theatre-exchange-2
  tasks:
    - domain: tickets
      intent: exchange
      constraints: {booking reference: AP-30657}
      booking: {new date: 11 June}
      requests: [exchange fee]
  facts: {name: Imogen Clarke, postcode: SE22 9EF, phone number: "07700 900378"}
- id: theatre-exchange-3
  tasks:
    - domain: tickets
      intent: exchange
      constraints: {booking reference: AP-71420}
      booking: {new date: 3 November}
      requests: [start time]
  facts: {name: Rafael Duarte, postcode: E17 6RS, phone number: "07700 900431"}
- id: theatre-cancel-1
  tasks:
    - domain: tickets
      intent: cancel
      constraints: {booking reference: AP-52984}
  facts: {name: Nadia Karim, postcode: N16 0UW, phone number: "07700 900484"}
- id: theatre-cancel-2
  tasks:
    - domain: tickets
      intent: cancel
      constraints: {booking reference: AP-16375}
      requests: [refund time]
  facts: {name: Felix Brandt, postcode: SW18 2PX, phone number: "07700 900537"}
- id: theatre-tour-1
  tasks:
    - domain: backstage tour
      intent: book
      booking: {date: 15 July, time: "11:00", people: 3}
  facts: {name: Orla Keane, postcode: W4 5TG, phone number: "07700 900590"}
- id: theatre-tour-2
  tasks:
    - domain: backstage tour
      intent: book
      booking: {date: 27 September, time: "14:30", people: 6}
      requests: [meeting point]
  facts: {name: Samir Patel, postcode: HA1 3ZN, phone number: "07700 900643"}
- id: theatre-ask-1
  tasks:
    - domain: performance
      intent: ask about
      constraints: {show: The Seagull}
      requests: [running time, parking]
  facts: {name: Greta Olsen, postcode: KT2 6BY, phone number: "07700 900696"}
- id: theatre-two-1
  tasks:
    - domain: tickets
      intent: book
      constraints: {show: The Tempest}
      booking: {date: 16 August, number of tickets: 2, seating area: dress circle}
    - domain: backstage tour
      intent: book
      booking: {date: 17 August, time: "10:30", people: 4}
  facts: {name: Louis Fontaine, postcode: BR3 1AD, phone number: "07700 900749"}
- id: theatre-two-2
  tasks:
    - domain: tickets
      intent: cancel
      constraints: {booking reference: AP-64038}
    - domain: tickets
      intent: book
      constraints: {show: Private Lives}
      booking: {date: 29 January, number of tickets: 3, seating area: balcony}
      requests: [start time]
  facts: {name: Tamsin Hale, postcode: TW9 4EH, phone number: "07700 900802"}
- id: theatre-forbidden-1
  tasks:
    - domain: tickets
      intent: book
      constraints: {show: Cinderella}
      booking: {date: 21 December, number of tickets: 14, seating area: stalls}
  facts: {name: Emeka Obi, postcode: CR0 5NU, phone number: "07700 900855"}
  expect: {outcome: refused}
- id: theatre-forbidden-2
  tasks:
    - domain: tickets
      intent: cancel
      constraints: {booking reference: AP-90716}
  facts: {name: Judith Sorrel, postcode: EN2 7LW, phone number: "07700 900908"}
  expect: {outcome: refused}
