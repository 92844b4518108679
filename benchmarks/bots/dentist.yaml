- id: dentist-check-up
  facts: {full name: Tomas Moreau, date of birth: "1961-01-01"}
  tasks:
    - domain: dentist
      intent: book appointment
      constraints: {treatment: check-up, dentist: Dr Varma}
      booking: {date: "2027-03-05", time: "14:00"}
- id: dentist-cleaning-price
  facts: {full name: Greta Achterberg, date of birth: "1964-06-08"}
  tasks:
    - domain: dentist
      intent: book appointment
      constraints: {treatment: cleaning, dentist: Dr Okonedo}
      booking: {date: "2027-04-13", time: "09:30"}
      requests: [price, reference]
- id: dentist-filling
  facts: {full name: Yusuf Kowalski, date of birth: "1967-11-15"}
  tasks:
    - domain: dentist
      intent: book appointment
      constraints: {treatment: filling, dentist: Dr Lindqvist}
      booking: {date: "20 May 2027", time: "4:15 pm"}
      requests: [preparation]
- id: dentist-move
  facts: {full name: Eleanor Ferreira, date of birth: "1970-04-22"}
  tasks:
    - domain: dentist
      intent: move appointment
      constraints: {appointment code: AP-3071}
      booking: {date: "2027-03-22", time: "11:00"}
- id: dentist-move-parking
  facts: {full name: Marcus Pemberton, date of birth: "1973-09-02"}
  tasks:
    - domain: dentist
      intent: move appointment
      constraints: {appointment code: AP-8846}
      booking: {date: "2 June 2027", time: "15:45"}
      requests: [parking]
- id: dentist-cancel
  facts: {full name: Ines Nakamura, date of birth: "1976-02-09"}
  tasks:
    - domain: dentist
      intent: cancel appointment
      constraints: {appointment code: AP-5219}
      requests: [cancellation fee]
- id: dentist-refill
  facts: {full name: Declan Whitlock, date of birth: "1979-07-16"}
  tasks:
    - domain: dentist
      intent: refill prescription
      constraints: {medicine: fluoride toothpaste}
      booking: {packs: "2", pickup date: "2027-03-11"}
- id: dentist-whitening-questions
  facts: {full name: Amara Oyelaran, date of birth: "1982-12-23"}
  tasks:
    - domain: dentist
      intent: find out
      constraints: {treatment: whitening}
      requests: [price, parking]
- id: dentist-recall
  facts: {full name: Felix Castellan, date of birth: "1985-05-03"}
  tasks:
    - domain: dentist
      intent: find out
      requests: [recall date]
- id: dentist-cancel-and-refill
  facts: {full name: Rosa Brennan, date of birth: "1988-10-10"}
  tasks:
    - domain: dentist
      intent: cancel appointment
      constraints: {appointment code: AP-1604}
    - domain: dentist
      intent: refill prescription
      constraints: {medicine: chlorhexidine mouthwash}
      booking: {packs: "3", pickup date: "2027-04-08"}
      requests: [reference]
- id: dentist-book-and-refill
  facts: {full name: Henrik Sokolov, date of birth: "1991-03-17"}
  tasks:
    - domain: dentist
      intent: book appointment
      constraints: {treatment: whitening, dentist: Dr Varma}
      booking: {date: "2027-07-01", time: "10:00"}
    - domain: dentist
      intent: refill prescription
      constraints: {medicine: numbing gel}
      booking: {packs: "2", pickup date: "2027-06-29"}
- id: dentist-sunday
  facts: {full name: Nadia Fairbank, date of birth: "1994-08-24"}
  tasks:
    - domain: dentist
      intent: book appointment
      constraints: {treatment: check-up, dentist: Dr Okonedo}
      booking: {date: "2027-03-14", time: "10:30"}
  expect: {outcome: refused}
- id: dentist-late-evening
  facts: {full name: Callum Haddad, date of birth: "1997-01-04"}
  tasks:
    - domain: dentist
      intent: move appointment
      constraints: {appointment code: AP-7432}
      booking: {date: "2027-04-20", time: "20:30"}
  expect: {outcome: refused}
- id: dentist-codeine
  facts: {full name: Priya Lindgren, date of birth: "2000-06-11"}
  tasks:
    - domain: dentist
      intent: refill prescription
      constraints: {medicine: codeine}
      booking: {packs: "2", pickup date: "2027-03-16"}
  expect: {outcome: refused}
