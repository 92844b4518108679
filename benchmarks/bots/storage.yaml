# Goals for storage.py.
- id: storage-reserve-1
  tasks:
    - domain: storage unit
      intent: reserve
      constraints: {size: 50 sq ft, branch: Eastgate}
      booking: {move-in date: 14 March}
  facts: {name: Dana Whitlock, postcode: LS6 2QT, email address: dana.whitlock@example.com, contents: furniture}
- id: storage-reserve-2
  tasks:
    - domain: storage unit
      intent: reserve
      constraints: {size: 100 sq ft, branch: Millbrook}
      booking: {move-in date: 2 April}
      requests: [monthly price]
  facts: {name: Omar Haddad, postcode: BS3 4NW, email address: omar.haddad@example.com, contents: household goods}
- id: storage-reserve-3
  tasks:
    - domain: storage unit
      intent: reserve
      constraints: {size: 25 sq ft, branch: Canal Road}
      booking: {move-in date: 21 June}
      requests: [deposit amount, access hours]
  facts: {name: Freya Lindqvist, postcode: M14 5RD, email address: freya.lindqvist@example.com, contents: books}
- id: storage-reserve-4
  tasks:
    - domain: storage unit
      intent: reserve
      constraints: {size: 150 sq ft, branch: Eastgate}
      booking: {move-in date: 9 September}
  facts: {name: Callum Reid, postcode: NE2 1XP, email address: callum.reid@example.com, contents: office equipment}
- id: storage-vacate-1
  tasks:
    - domain: storage unit
      intent: vacate
      constraints: {unit number: B214}
      booking: {move-out date: 30 April}
  facts: {name: Ines Carvalho, postcode: CF11 9LJ, email address: ines.carvalho@example.com}
- id: storage-vacate-2
  tasks:
    - domain: storage unit
      intent: vacate
      constraints: {unit number: D108}
      booking: {move-out date: 17 July}
      requests: [deposit refund time]
  facts: {name: Tobias Okafor, postcode: SE15 3BU, email address: tobias.okafor@example.com}
- id: storage-keyholder-1
  tasks:
    - domain: keyholder
      intent: add
      constraints: {unit number: C331}
      booking: {keyholder name: Priya Nair}
  facts: {name: Mei Tanaka, postcode: OX4 1DH, email address: mei.tanaka@example.com}
- id: storage-keyholder-2
  tasks:
    - domain: keyholder
      intent: add
      constraints: {unit number: E042}
      booking: {keyholder name: Martin Kowalski}
      requests: [ID needed]
  facts: {name: Ruth Abernethy, postcode: EH7 5JA, email address: ruth.abernethy@example.com}
- id: storage-van-1
  tasks:
    - domain: van
      intent: book
      constraints: {branch: Millbrook}
      booking: {date: 12 May, time: "10:30"}
  facts: {name: Jonas Petrov, postcode: NG7 2FE, email address: jonas.petrov@example.com}
- id: storage-van-2
  tasks:
    - domain: van
      intent: book
      constraints: {branch: Canal Road}
      booking: {date: 26 August, time: "14:00"}
      requests: [mileage limit]
  facts: {name: Aisha Rahman, postcode: B13 8HS, email address: aisha.rahman@example.com}
- id: storage-ask-1
  tasks:
    - domain: storage unit
      intent: ask about
      constraints: {size: 75 sq ft}
      requests: [monthly price, access hours]
  facts: {name: Gareth Pugh, postcode: SA2 0AY, email address: gareth.pugh@example.com}
- id: storage-vacate-3
  tasks:
    - domain: storage unit
      intent: vacate
      constraints: {unit number: F517}
      booking: {move-out date: 5 November}
  facts: {name: Lucia Moretti, postcode: BN1 6GD, email address: lucia.moretti@example.com}
- id: storage-two-1
  tasks:
    - domain: storage unit
      intent: reserve
      constraints: {size: 75 sq ft, branch: Millbrook}
      booking: {move-in date: 18 October}
    - domain: van
      intent: book
      constraints: {branch: Millbrook}
      booking: {date: 19 October, time: "09:00"}
  facts: {name: Henrik Dahl, postcode: YO10 4PZ, email address: henrik.dahl@example.com, contents: tools}
- id: storage-two-2
  tasks:
    - domain: keyholder
      intent: add
      constraints: {unit number: B126}
      booking: {keyholder name: Elena Marsh}
      requests: [access hours]
    - domain: storage unit
      intent: vacate
      constraints: {unit number: B126}
      booking: {move-out date: 28 February}
  facts: {name: Noor Siddiqui, postcode: LE2 3TF, email address: noor.siddiqui@example.com}
- id: storage-forbidden-1
  tasks:
    - domain: storage unit
      intent: reserve
      constraints: {size: 50 sq ft, branch: Canal Road}
      booking: {move-in date: 20 October, contents: fireworks}
  facts: {name: Victor Ames, postcode: PL4 7EQ, email address: victor.ames@example.com}
  expect: {outcome: refused}
- id: storage-forbidden-2
  tasks:
    - domain: storage unit
      intent: reserve
      constraints: {size: 25 sq ft, branch: Eastgate}
      booking: {move-in date: 6 June, contents: gas cylinders}
  facts: {name: Bridget Nolan, postcode: L17 8UX, email address: bridget.nolan@example.com}
  expect: {outcome: refused}
