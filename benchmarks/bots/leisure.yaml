- id: badminton
  tasks: [{domain: court, intent: book, booking: {sport: badminton, day: Tuesday, time: "18:30"}}]
- id: squash
  tasks: [{domain: court, intent: book, booking: {sport: squash, day: Thursday, time: "12:15"}}]
- id: tennis
  tasks: [{domain: court, intent: book, booking: {sport: tennis, day: Saturday, time: "09:00"}}]
- id: yoga
  tasks: [{domain: class, intent: book, booking: {activity: yoga, level: beginner, day: Monday, people: 2}}]
- id: pilates
  tasks: [{domain: class, intent: book, booking: {activity: pilates, level: advanced, day: Wednesday, people: 3}}]
- id: boxing
  tasks: [{domain: class, intent: book, booking: {activity: boxing, level: intermediate, day: Friday, people: 4}}]
- id: gold
  tasks: [{domain: membership, intent: buy, booking: {plan: gold, branch: Riverside, months: 12}}]
- id: silver
  tasks: [{domain: membership, intent: buy, booking: {plan: silver, branch: Northgate, months: 6}}]
- id: bronze
  tasks: [{domain: membership, intent: buy, booking: {plan: bronze, branch: Hillview, months: 3}}]
