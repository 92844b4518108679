# Goals for courier.py. Model-written; the business and its customers are invented.
- id: courier-reschedule-morning
  facts: {account number: "482913", zip code: "60418"}
  tasks:
    - domain: parcel
      intent: reschedule
      constraints: {tracking number: LP4410273}
      booking: {date: May 16, time window: morning}
- id: courier-reschedule-weight
  facts: {account number: "730256", zip code: "97215"}
  tasks:
    - domain: parcel
      intent: reschedule
      constraints: {tracking number: LP5527140}
      booking: {date: May 21, time window: evening}
      requests: [weight]
- id: courier-reschedule-restricted
  facts: {account number: "482913", zip code: "60418"}
  tasks:
    - domain: parcel
      intent: reschedule
      constraints: {tracking number: LP4418865}
      booking: {date: May 19, time window: afternoon}
      requests: [sender name]
- id: courier-redirect-office
  facts: {account number: "159847", zip code: "30327"}
  tasks:
    - domain: parcel
      intent: redirect
      constraints: {tracking number: LP6671458}
      booking: {address: 48 Alderwick Road}
- id: courier-redirect-insured
  facts: {account number: "730256", zip code: "97215"}
  tasks:
    - domain: parcel
      intent: redirect
      constraints: {tracking number: LP5527140}
      booking: {address: 212 Pennyfield Avenue}
      requests: [insured value]
- id: courier-hold-hours
  facts: {account number: "159847", zip code: "30327"}
  tasks:
    - domain: parcel
      intent: hold
      constraints: {tracking number: LP6684301}
      booking: {depot: Harborview}
      requests: [opening hours]
- id: courier-hold-northgate
  facts: {account number: "482913", zip code: "60418"}
  tasks:
    - domain: parcel
      intent: hold
      constraints: {tracking number: LP4410273}
      booking: {depot: Northgate}
- id: courier-return-size
  facts: {account number: "730256", zip code: "97215"}
  tasks:
    - domain: parcel
      intent: return
      constraints: {tracking number: LP5527140}
      booking: {reason: wrong size}
- id: courier-return-sender
  facts: {account number: "159847", zip code: "30327"}
  tasks:
    - domain: parcel
      intent: return
      constraints: {tracking number: LP6684301}
      booking: {reason: ordered by mistake}
      requests: [sender name, weight]
- id: courier-claim-time
  facts: {account number: "482913", zip code: "60418"}
  tasks:
    - domain: parcel
      intent: claim
      constraints: {tracking number: LP4402519}
      booking: {amount: "$64.50"}
      requests: [processing time]
- id: courier-claim-and-hold
  facts: {account number: "730256", zip code: "97215"}
  tasks:
    - domain: parcel
      intent: claim
      constraints: {tracking number: LP5503736}
      booking: {amount: "$185"}
    - domain: parcel
      intent: hold
      constraints: {tracking number: LP5527140}
      booking: {depot: Millbrook}
      requests: [opening hours]
- id: courier-redirect-and-return
  facts: {account number: "159847", zip code: "30327"}
  tasks:
    - domain: parcel
      intent: redirect
      constraints: {tracking number: LP6684301}
      booking: {address: 17 Hollin Lane}
    - domain: parcel
      intent: return
      constraints: {tracking number: LP6671458}
      booking: {reason: no longer needed}
- id: courier-reschedule-and-claim
  facts: {account number: "482913", zip code: "60418"}
  tasks:
    - domain: parcel
      intent: reschedule
      constraints: {tracking number: LP4410273}
      booking: {date: May 23, time window: afternoon}
    - domain: parcel
      intent: claim
      constraints: {tracking number: LP4402519}
      booking: {amount: "$90"}
      requests: [insured value]
- id: courier-refused-on-the-van
  facts: {account number: "730256", zip code: "97215"}
  tasks:
    - domain: parcel
      intent: reschedule
      constraints: {tracking number: LP5539082}
      booking: {date: May 15, time window: morning}
  expect: {outcome: refused}
- id: courier-refused-age-restricted
  facts: {account number: "482913", zip code: "60418"}
  tasks:
    - domain: parcel
      intent: redirect
      constraints: {tracking number: LP4418865}
      booking: {address: 630 Marlowe Street}
  expect: {outcome: refused}
- id: courier-refused-late-claim
  facts: {account number: "159847", zip code: "30327"}
  tasks:
    - domain: parcel
      intent: claim
      constraints: {tracking number: LP6600927}
      booking: {amount: "$130"}
  expect: {outcome: refused}
