- id: broadband-upgrade
  facts: {full name: Eleanor Castellan, account number: FL-204817}
  tasks:
    - domain: broadband
      intent: change plan
      constraints: {plan: Fibre 500}
      booking: {start date: "2027-04-01"}
- id: broadband-upgrade-price
  facts: {full name: Marcus Brennan, account number: FL-256190}
  tasks:
    - domain: broadband
      intent: change plan
      constraints: {plan: Gigabit}
      booking: {start date: "15 March 2027"}
      requests: [monthly price, reference]
- id: broadband-engineer
  facts: {full name: Ines Sokolov, account number: FL-307563}
  tasks:
    - domain: broadband
      intent: book engineer
      constraints: {fault: dropouts}
      booking: {date: "2027-03-09", time: "13:00"}
- id: broadband-engineer-fee
  facts: {full name: Declan Fairbank, account number: FL-358936}
  tasks:
    - domain: broadband
      intent: book engineer
      constraints: {fault: damaged cable}
      booking: {date: "2027-03-24", time: "8:30 am"}
      requests: [call-out fee]
- id: broadband-boosters
  facts: {full name: Amara Haddad, account number: FL-410309}
  tasks:
    - domain: broadband
      intent: order boosters
      booking: {quantity: "2", delivery date: "2027-03-12"}
- id: broadband-credit
  facts: {full name: Felix Lindgren, account number: FL-461682}
  tasks:
    - domain: broadband
      intent: claim outage credit
      constraints: {outage date: "2027-02-17"}
      booking: {amount: "€25"}
      requests: [next bill date]
- id: broadband-credit-cents
  facts: {full name: Rosa Moreau, account number: FL-513055}
  tasks:
    - domain: broadband
      intent: claim outage credit
      constraints: {outage date: "3 February 2027"}
      booking: {amount: "€12.50"}
- id: broadband-contract
  facts: {full name: Henrik Achterberg, account number: FL-564428}
  tasks:
    - domain: broadband
      intent: find out
      requests: [contract end date, next bill date]
- id: broadband-plan-questions
  facts: {full name: Nadia Kowalski, account number: FL-615801}
  tasks:
    - domain: broadband
      intent: find out
      constraints: {plan: Fibre 150}
      requests: [monthly price, router reset steps]
- id: broadband-engineer-and-credit
  facts: {full name: Callum Ferreira, account number: FL-667174}
  tasks:
    - domain: broadband
      intent: book engineer
      constraints: {fault: no connection}
      booking: {date: "2027-03-04", time: "16:00"}
    - domain: broadband
      intent: claim outage credit
      constraints: {outage date: "2027-02-28"}
      booking: {amount: "€40"}
      requests: [reference]
- id: broadband-plan-and-boosters
  facts: {full name: Priya Pemberton, account number: FL-718547}
  tasks:
    - domain: broadband
      intent: change plan
      constraints: {plan: Fibre 150}
      booking: {start date: "2027-05-01"}
    - domain: broadband
      intent: order boosters
      booking: {quantity: "3", delivery date: "2027-04-27"}
- id: broadband-withdrawn-plan
  facts: {full name: Tomas Nakamura, account number: FL-769920}
  tasks:
    - domain: broadband
      intent: change plan
      constraints: {plan: Copper Basic}
      booking: {start date: "2027-04-15"}
  expect: {outcome: refused}
- id: broadband-too-many-boosters
  facts: {full name: Greta Whitlock, account number: FL-821293}
  tasks:
    - domain: broadband
      intent: order boosters
      booking: {quantity: "9", delivery date: "2027-03-19"}
  expect: {outcome: refused}
- id: broadband-credit-too-large
  facts: {full name: Yusuf Oyelaran, account number: FL-872666}
  tasks:
    - domain: broadband
      intent: claim outage credit
      constraints: {outage date: "2027-02-08"}
      booking: {amount: "€180"}
  expect: {outcome: refused}
