# Goals for college.py. Model-written; the college and its students are invented.
- id: college-enrol-biology
  facts: {student number: "482913", last name: Okonkwo}
  tasks:
    - domain: course
      intent: enrol
      booking: {course: Marine Biology}
      requests: [instructor, room]
- id: college-enrol-writing
  facts: {student number: "570264", last name: Lindqvist}
  tasks:
    - domain: course
      intent: enrol
      booking: {course: Creative Writing}
- id: college-drop-economics
  facts: {student number: "639087", last name: Marchetti}
  tasks:
    - domain: course
      intent: drop
      booking: {course: Microeconomics}
      requests: [refund]
- id: college-drop-art
  facts: {student number: "715402", last name: Devereux}
  tasks:
    - domain: course
      intent: drop
      booking: {course: Art History}
- id: college-transcript-mail
  facts: {student number: "482913", last name: Okonkwo}
  tasks:
    - domain: transcript
      intent: order
      booking: {copies: 2, delivery: mail}
      requests: [processing time]
- id: college-transcript-pickup
  facts: {student number: "570264", last name: Lindqvist}
  tasks:
    - domain: transcript
      intent: order
      booking: {copies: 3, delivery: pickup}
- id: college-adviser-afternoon
  facts: {student number: "639087", last name: Marchetti}
  tasks:
    - domain: adviser appointment
      intent: book
      booking: {date: October 14, time: "14:30"}
      requests: [office location]
- id: college-adviser-morning
  facts: {student number: "715402", last name: Devereux}
  tasks:
    - domain: adviser appointment
      intent: book
      booking: {date: November 3, time: "10:00"}
- id: college-pay-debit
  facts: {student number: "482913", last name: Okonkwo}
  tasks:
    - domain: tuition
      intent: pay
      booking: {amount: "$450", method: debit card}
      requests: [balance]
- id: college-pay-transfer
  facts: {student number: "570264", last name: Lindqvist}
  tasks:
    - domain: tuition
      intent: pay
      booking: {amount: "$1200", method: bank transfer}
- id: college-enrol-and-adviser
  facts: {student number: "639087", last name: Marchetti}
  tasks:
    - domain: course
      intent: enrol
      booking: {course: Art History}
      requests: [credits]
    - domain: adviser appointment
      intent: book
      booking: {date: October 21, time: "11:30"}
- id: college-pay-and-transcript
  facts: {student number: "715402", last name: Devereux}
  tasks:
    - domain: tuition
      intent: pay
      booking: {amount: "$800", method: credit card}
    - domain: transcript
      intent: order
      booking: {copies: 4, delivery: mail}
      requests: [price]
- id: college-drop-and-enrol
  facts: {student number: "482913", last name: Okonkwo}
  tasks:
    - domain: course
      intent: drop
      booking: {course: Creative Writing}
    - domain: course
      intent: enrol
      booking: {course: Microeconomics}
      requests: [room]
- id: college-refused-compulsory
  facts: {student number: "570264", last name: Lindqvist}
  tasks:
    - domain: course
      intent: drop
      booking: {course: Academic Skills}
  expect: {outcome: refused}
- id: college-refused-prerequisite
  facts: {student number: "639087", last name: Marchetti}
  tasks:
    - domain: course
      intent: enrol
      booking: {course: Quantum Mechanics}
  expect: {outcome: refused}
- id: college-refused-copies
  facts: {student number: "715402", last name: Devereux}
  tasks:
    - domain: transcript
      intent: order
      booking: {copies: 9, delivery: mail}
  expect: {outcome: refused}
