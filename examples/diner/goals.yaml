- id: terrace
  tasks: [{domain: table, intent: book, booking: {day: Monday, area: terrace, people: 2}}]
- id: window
  tasks: [{domain: table, intent: book, booking: {day: Friday, area: window, people: 4}}]
- id: lemon
  tasks: [{domain: cake, intent: order, booking: {flavour: lemon, day: Tuesday}}]
- id: carrot
  tasks: [{domain: cake, intent: order, booking: {flavour: carrot, day: Saturday}}]
