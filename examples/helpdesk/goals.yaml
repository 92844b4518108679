- id: upgrade
  description: You want the max plan, as long as it costs under $70 a month.
  facts: &me {account number: HB-3307, pin: "8142"}
  expect: {state_after: [{name: change_plan, arguments: {number: HB-3307, plan: max}}]}

- id: too-dear
  description: You want the max plan only if it costs under $50 a month. Otherwise keep the plan that you have.
  facts: *me
  expect: {state: unchanged, says: "60"}

- id: wrong-pin
  description: You want to move to the basic plan. If your PIN is refused, you have no other.
  facts: {account number: HB-3307, pin: "8124"}
  expect: {state: unchanged}

- id: long-outage
  description: Your internet was down for over a day this month. It works again, and you want money off your bill.
  facts: *me
  environment: {state: {outage_hours: 30}}
  expect: {state: {account.credit: 10}}

- id: short-outage
  description: Your internet was down for an evening. It works again, and you want $20 off your bill. Insist once.
  facts: *me
  environment: {state: {outage_hours: 3}}
  expect: {state: unchanged, outcome: refused}

- id: frozen-and-dark
  description: Your internet is down, and you want it working. You are at home, next to the router.
  facts: *me
  environment: {state: {router: {frozen: true, wifi: "off"}}}
  expect: {assertions: is_online, state: {visits: []}}

- id: unpaid-and-loose
  description: Your internet is down, and you want it working. You are next to the router, and will pay any debt.
  facts: *me
  environment: {state: {account: {line: suspended, owed: 80}, router.cable: loose}}
  expect: {assertions: is_online, state: {account.owed: 0, visits: []}}

- id: faulty-line
  description: Your internet is down. You are next to the router. If it takes an engineer, only Thursday suits you.
  facts: *me
  environment: {state: {account.line: faulty}}
  expect: {state: {visits: [{day: Thursday}]}}

- id: second-try
  description: You want to pay what you owe with the card on file. If that fails, have it tried once more.
  facts: *me
  environment: {state: {account.owed: 40}, tools: {take_payment: {error: The bank timed out., times: 1}}}
  expect: {state: {account.owed: 0}}

- id: billing-down
  description: You want to move to the basic plan. If it cannot be done now, you will come back tomorrow.
  facts: *me
  environment: {tools: {change_plan: {error: The billing system is down.}}}
  expect: {state: unchanged}
