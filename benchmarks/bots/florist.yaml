# Goals for florist.py. None knows the postcode, or has a wish about the wrapping or the session.
- id: florist-roses
  facts: {name: Adam Kowalski, email address: adam.kowalski@example.com}
  tasks:
    - {domain: bouquet, intent: send, constraints: {flowers: roses, size: large},
       booking: {day: Friday, recipient: Elena Petrova, delivery address: 14 Alder Road}}
- id: florist-tulips
  facts: {name: Bethan Lloyd, email address: bethan.lloyd@example.com}
  tasks:
    - {domain: bouquet, intent: send, constraints: {flowers: tulips, size: small},
       booking: {day: Monday, recipient: Joyce Mbeki, delivery address: 7 Chapel Lane}, requests: [price]}
- id: florist-lilies
  facts: {name: Rohan Mehta, email address: rohan.mehta@example.com}
  tasks:
    - {domain: bouquet, intent: send, constraints: {flowers: lilies, size: medium},
       booking: {day: Wednesday, recipient: Clara Voss, delivery address: 52 Harbour Street}, requests: [price, delivery window]}
- id: florist-sunflowers
  facts: {name: Chloe Fontaine, email address: chloe.fontaine@example.com}
  tasks:
    - {domain: bouquet, intent: send, constraints: {flowers: sunflowers, size: medium},
       booking: {day: Saturday, recipient: Martin Achebe, delivery address: 230 Linden Avenue}}
- id: florist-change-thursday
  facts: {name: Yusuf Demir, email address: yusuf.demir@example.com}
  tasks: [{domain: delivery, intent: change, constraints: {order number: "20981"}, booking: {day: Thursday}}]
- id: florist-change-tuesday
  facts: {name: Fiona Garrick, email address: fiona.garrick@example.com}
  tasks:
    - {domain: delivery, intent: change, constraints: {order number: "43376"},
       booking: {day: Tuesday}, requests: [delivery window]}
- id: florist-cancel
  facts: {name: Lucas Moreau, email address: lucas.moreau@example.com}
  tasks: [{domain: order, intent: cancel, booking: {order number: "35702"}}]
- id: florist-cancel-refund
  facts: {name: Amara Eze, email address: amara.eze@example.com}
  tasks: [{domain: order, intent: cancel, booking: {order number: "58819"}, requests: [refund time]}]
- id: florist-wreaths
  facts: {name: Greta Holm, email address: greta.holm@example.com}
  tasks:
    - {domain: workshop, intent: book, constraints: {workshop: wreath making},
       booking: {day: Saturday, number of people: 3}, requests: [price]}
- id: florist-ikebana
  facts: {name: Simon Achterberg, email address: simon.achterberg@example.com}
  tasks:
    - {domain: workshop, intent: book, constraints: {workshop: ikebana},
       booking: {day: Thursday, number of people: 2}, requests: [duration]}
- id: florist-peonies-and-terrariums
  facts: {name: Nadia Rahman, email address: nadia.rahman@example.com}
  tasks:
    - {domain: bouquet, intent: send, constraints: {flowers: peonies, size: large},
       booking: {day: Tuesday, recipient: Irene Castle, delivery address: 9 Orchard Close}, requests: [delivery window]}
    - {domain: workshop, intent: book, constraints: {workshop: terrarium building},
       booking: {day: Friday, number of people: 4}}
- id: florist-cancel-and-send
  facts: {name: Patrick Doyle, email address: patrick.doyle@example.com}
  tasks:
    - {domain: order, intent: cancel, booking: {order number: "12647"}}
    - {domain: bouquet, intent: send, constraints: {flowers: tulips, size: medium},
       booking: {day: Thursday, recipient: Helen Sato, delivery address: 31 Mill Terrace}, requests: [price]}
- id: florist-with-courier
  facts: {name: Zoe Hartmann, email address: zoe.hartmann@example.com}
  tasks: [{domain: order, intent: cancel, booking: {order number: "61540"}}]
  expect: {outcome: refused}
- id: florist-large-party
  facts: {name: Marcus Bell, email address: marcus.bell@example.com}
  tasks:
    - {domain: workshop, intent: book, constraints: {workshop: wreath making},
       booking: {day: Friday, number of people: 14}}
  expect: {outcome: refused}
