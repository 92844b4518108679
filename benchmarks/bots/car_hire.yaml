- id: car-hire-compact
  facts: {full name: Declan Kowalski, member number: W31706}
  tasks:
    - domain: car hire
      intent: reserve car
      constraints: {car class: compact, branch: airport}
      booking: {pickup date: "2027-03-05", pickup time: "14:00", days: "3"}
- id: car-hire-suv-rate
  facts: {full name: Amara Ferreira, member number: W35925}
  tasks:
    - domain: car hire
      intent: reserve car
      constraints: {car class: SUV, branch: harbour}
      booking: {pickup date: "9 July 2027", pickup time: "09:30", days: "10"}
      requests: [daily rate, reference]
- id: car-hire-estate-deposit
  facts: {full name: Felix Pemberton, member number: W40144}
  tasks:
    - domain: car hire
      intent: reserve car
      constraints: {car class: estate, branch: city centre}
      booking: {pickup date: "2027-05-28", pickup time: "5 pm", days: "4"}
      requests: [deposit]
- id: car-hire-extend
  facts: {full name: Rosa Nakamura, member number: W44363}
  tasks:
    - domain: car hire
      intent: extend rental
      constraints: {rental number: RA-48210}
      booking: {return date: "2027-03-23"}
- id: car-hire-extend-fuel
  facts: {full name: Henrik Whitlock, member number: W48582}
  tasks:
    - domain: car hire
      intent: extend rental
      constraints: {rental number: RA-90357}
      booking: {return date: "11 April 2027"}
      requests: [fuel policy]
- id: car-hire-driver
  facts: {full name: Nadia Oyelaran, member number: W52801}
  tasks:
    - domain: car hire
      intent: add driver
      constraints: {rental number: RA-17764}
      booking: {driver: Helena Brandt, age: "34"}
      requests: [extra driver fee]
- id: car-hire-seats
  facts: {full name: Callum Castellan, member number: W57020}
  tasks:
    - domain: car hire
      intent: add child seats
      constraints: {rental number: RA-62091}
      booking: {seats: "2"}
- id: car-hire-convertible-questions
  facts: {full name: Priya Brennan, member number: W61239}
  tasks:
    - domain: car hire
      intent: find out
      constraints: {car class: convertible}
      requests: [daily rate, deposit]
- id: car-hire-licence
  facts: {full name: Tomas Sokolov, member number: W65458}
  tasks:
    - domain: car hire
      intent: find out
      requests: [licence check date]
- id: car-hire-extend-and-driver
  facts: {full name: Greta Fairbank, member number: W69677}
  tasks:
    - domain: car hire
      intent: extend rental
      constraints: {rental number: RA-33548}
      booking: {return date: "2027-06-14"}
    - domain: car hire
      intent: add driver
      constraints: {rental number: RA-33548}
      booking: {driver: Kofi Mensah, age: "47"}
      requests: [reference]
- id: car-hire-seats-and-reserve
  facts: {full name: Yusuf Haddad, member number: W73896}
  tasks:
    - domain: car hire
      intent: add child seats
      constraints: {rental number: RA-75126}
      booking: {seats: "3"}
    - domain: car hire
      intent: reserve car
      constraints: {car class: minivan, branch: airport}
      booking: {pickup date: "2027-08-02", pickup time: "11:15", days: "7"}
- id: car-hire-too-long
  facts: {full name: Eleanor Lindgren, member number: W78115}
  tasks:
    - domain: car hire
      intent: reserve car
      constraints: {car class: compact, branch: harbour}
      booking: {pickup date: "2027-04-06", pickup time: "10:00", days: "45"}
  expect: {outcome: refused}
- id: car-hire-young-driver
  facts: {full name: Marcus Moreau, member number: W82334}
  tasks:
    - domain: car hire
      intent: add driver
      constraints: {rental number: RA-20983}
      booking: {driver: Toby Ashworth, age: "19"}
  expect: {outcome: refused}
- id: car-hire-too-many-seats
  facts: {full name: Ines Achterberg, member number: W86553}
  tasks:
    - domain: car hire
      intent: add child seats
      constraints: {rental number: RA-56402}
      booking: {seats: "5"}
  expect: {outcome: refused}
