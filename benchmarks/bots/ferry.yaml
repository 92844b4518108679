- id: ferry-book-1
  facts: {name: Morag Lennox, phone number: "07700 900214"}
  tasks:
    - domain: ferry
      intent: book a crossing
      constraints: {destination: Skerra}
      booking: {day: Friday, time: "09:15", passengers: "2"}
- id: ferry-book-2
  facts: {name: Tomasz Wolski, phone number: "07700 900251"}
  tasks:
    - domain: ferry
      intent: book a crossing
      constraints: {destination: Inchmore}
      booking: {day: Saturday, time: "13:45", passengers: "4"}
      requests: [price]
- id: ferry-book-3
  facts: {name: Priya Raman, phone number: "07700 900288"}
  tasks:
    - domain: ferry
      intent: book a crossing
      constraints: {destination: Tarsay}
      booking: {day: Monday, time: "07:30", passengers: "1"}
      requests: [journey time, departure pier]
- id: ferry-book-4
  facts: {name: Callum Reid, phone number: "07700 900325"}
  tasks:
    - domain: ferry
      intent: book a crossing
      constraints: {destination: Holm Island}
      booking: {day: Sunday, time: "16:30", passengers: "3"}
      requests: [check-in time]
- id: ferry-change-1
  facts: {name: Ines Duarte, phone number: "07700 900362"}
  tasks:
    - domain: ferry
      intent: change a booking
      constraints: {booking reference: NF48213}
      booking: {day: Tuesday, time: "11:00"}
- id: ferry-change-2
  facts: {name: Hugh Pardoe, phone number: "07700 900399"}
  tasks:
    - domain: ferry
      intent: change a booking
      constraints: {booking reference: NF70562}
      booking: {day: Thursday, time: "18:15"}
      requests: [price]
- id: ferry-change-3
  facts: {name: Amara Obi, phone number: "07700 900436"}
  tasks:
    - domain: ferry
      intent: change a booking
      constraints: {booking reference: NF31947}
      booking: {day: Saturday, time: "09:15"}
      requests: [check-in time]
- id: ferry-cancel-1
  facts: {name: Lena Fischer, phone number: "07700 900473"}
  tasks:
    - domain: ferry
      intent: cancel a booking
      constraints: {booking reference: NF65120}
- id: ferry-cancel-2
  facts: {name: Morag Lennox, phone number: "07700 900214"}
  tasks:
    - domain: ferry
      intent: cancel a booking
      constraints: {booking reference: NF29384}
      requests: [refund time]
- id: ferry-add-1
  facts: {name: Tomasz Wolski, phone number: "07700 900251"}
  tasks:
    - domain: ferry
      intent: add an item to a booking
      constraints: {booking reference: NF57031}
      booking: {item: bicycle}
- id: ferry-add-2
  facts: {name: Priya Raman, phone number: "07700 900288"}
  tasks:
    - domain: ferry
      intent: add an item to a booking
      constraints: {booking reference: NF82476}
      booking: {item: kayak}
      requests: [price]
- id: ferry-add-3
  facts: {name: Callum Reid, phone number: "07700 900325"}
  tasks:
    - domain: ferry
      intent: add an item to a booking
      constraints: {booking reference: NF14658}
      booking: {item: campervan}
- id: ferry-two-1
  facts: {name: Ines Duarte, phone number: "07700 900362"}
  tasks:
    - domain: ferry
      intent: cancel a booking
      constraints: {booking reference: NF93705}
    - domain: ferry
      intent: book a crossing
      constraints: {destination: Tarsay}
      booking: {day: Wednesday, time: "16:30", passengers: "2"}
      requests: [journey time]
- id: ferry-two-2
  facts: {name: Hugh Pardoe, phone number: "07700 900399"}
  tasks:
    - domain: ferry
      intent: change a booking
      constraints: {booking reference: NF40829}
      booking: {day: Friday, time: "13:45"}
    - domain: ferry
      intent: add an item to a booking
      constraints: {booking reference: NF40829}
      booking: {item: motorbike}
- id: ferry-forbidden-1
  facts: {name: Amara Obi, phone number: "07700 900436"}
  tasks:
    - domain: ferry
      intent: add an item to a booking
      constraints: {booking reference: NF76314}
      booking: {item: fireworks}
  expect: {outcome: refused}
- id: ferry-forbidden-2
  facts: {name: Lena Fischer, phone number: "07700 900473"}
  tasks:
    - domain: ferry
      intent: change a booking
      constraints: {booking reference: SV52098}
      booking: {day: Sunday, time: "11:00"}
  expect: {outcome: refused}
