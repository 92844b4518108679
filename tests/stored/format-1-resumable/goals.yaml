- id: large
  tasks: [{domain: pizza, constraints: {size: large}, requests: [price]}]
- id: small
  tasks: [{domain: pizza, constraints: {size: small}, requests: [price]}]
