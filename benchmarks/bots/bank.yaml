- id: bank-freeze-lost
  facts: {full name: Nadia Whitlock, customer number: "40718253"}
  tasks:
    - domain: bank
      intent: freeze card
      constraints: {card ending: "4821"}
      booking: {reason: lost}
- id: bank-freeze-stolen
  facts: {full name: Callum Oyelaran, customer number: "42088672"}
  tasks:
    - domain: bank
      intent: freeze card
      constraints: {card ending: "0937"}
      booking: {reason: stolen}
      requests: [replacement time, effect on subscriptions]
- id: bank-transfer-rent
  facts: {full name: Priya Castellan, customer number: "43459091"}
  tasks:
    - domain: bank
      intent: transfer money
      constraints: {account: checking}
      booking: {amount: "$1250", payee: Imogen Thackeray, date: "2027-03-05"}
- id: bank-transfer-fee
  facts: {full name: Tomas Brennan, customer number: "44829510"}
  tasks:
    - domain: bank
      intent: transfer money
      constraints: {account: savings}
      booking: {amount: "$250", payee: Rafael Quintero, date: "12 April 2027"}
      requests: [transfer fee, reference]
- id: bank-transfer-cents
  facts: {full name: Greta Sokolov, customer number: "46199929"}
  tasks:
    - domain: bank
      intent: transfer money
      constraints: {account: checking}
      booking: {amount: "$86.40", payee: Mei Tanaka, date: "2027-05-21"}
- id: bank-limit
  facts: {full name: Yusuf Fairbank, customer number: "47570348"}
  tasks:
    - domain: bank
      intent: raise limit
      constraints: {card ending: "7754"}
      booking: {new limit: "$6500"}
      requests: [reference]
- id: bank-travel
  facts: {full name: Eleanor Haddad, customer number: "48940767"}
  tasks:
    - domain: bank
      intent: add travel notice
      constraints: {card ending: "3316"}
      booking: {country: Portugal, start date: "2027-06-03", end date: "2027-06-17"}
- id: bank-limit-due
  facts: {full name: Marcus Lindgren, customer number: "50311186"}
  tasks:
    - domain: bank
      intent: raise limit
      constraints: {card ending: "2290"}
      booking: {new limit: "$4000"}
      requests: [payment due date]
- id: bank-savings-questions
  facts: {full name: Ines Moreau, customer number: "51681605"}
  tasks:
    - domain: bank
      intent: find out
      constraints: {account: savings}
      requests: [balance, interest rate]
- id: bank-freeze-and-transfer
  facts: {full name: Declan Achterberg, customer number: "53052024"}
  tasks:
    - domain: bank
      intent: freeze card
      constraints: {card ending: "6108"}
      booking: {reason: suspicious activity}
    - domain: bank
      intent: transfer money
      constraints: {account: savings}
      booking: {amount: "$400", payee: Owen Pryce, date: "2027-03-18"}
      requests: [reference]
- id: bank-travel-and-limit
  facts: {full name: Amara Kowalski, customer number: "54422443"}
  tasks:
    - domain: bank
      intent: add travel notice
      constraints: {card ending: "5562"}
      booking: {country: Japan, start date: "2 October 2027", end date: "23 October 2027"}
    - domain: bank
      intent: raise limit
      constraints: {card ending: "5562"}
      booking: {new limit: "$9000"}
- id: bank-transfer-too-large
  facts: {full name: Felix Ferreira, customer number: "55792862"}
  tasks:
    - domain: bank
      intent: transfer money
      constraints: {account: savings}
      booking: {amount: "$9500", payee: Viktor Halloran, date: "2027-03-09"}
  expect: {outcome: refused}
- id: bank-transfer-locked
  facts: {full name: Rosa Pemberton, customer number: "57163281"}
  tasks:
    - domain: bank
      intent: transfer money
      constraints: {account: fixed-term}
      booking: {amount: "$700", payee: Sana Mirza, date: "2027-04-01"}
  expect: {outcome: refused}
- id: bank-limit-too-high
  facts: {full name: Henrik Nakamura, customer number: "58533700"}
  tasks:
    - domain: bank
      intent: raise limit
      constraints: {card ending: "8143"}
      booking: {new limit: "$25000"}
  expect: {outcome: refused}
