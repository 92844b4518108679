knowledge:
  restaurants: {file: restaurants.csv, search: [food, area]}
actions:
  book_table: python:desk:book_table
worksheets:
  restaurant:
    description: book a table
    action: book_table
    confirm: true
    fields:
      restaurant: {type: restaurants, required: true}
      day: {type: date, required: true}
      time: {type: time, required: true, examples: ["12:30", "13:00", "18:30", "19:00", "20:15"]}
      people: {type: number, required: true}
      party: {type: large party, predicate: people > 6}
      seating: [indoors, terrace]
      high chair: {type: boolean, dont_ask: true}
      guest name:
        type: text
        required: true
        phrase: under the name {}
        names: [name]
        examples: [Okafor, Lindqvist, Moreau, Tanaka]
  large party:
    fields:
      menu: {values: [buffet, tasting, sharing], required: true}
