# Model-written, after the schema of the Schema-Guided Dialogue corpus (Rastogi et al. 2020).
# The benchmark makes rows.json from the results of the corpus's searches.
knowledge:
  apartments: {file: rows.json, search: [area, bedrooms, baths, furnished, pets_allowed]}
worksheets:
  apartment:
    description: schedule a visit
    action: ScheduleVisit
    confirm: true
    fields:
      property_name: {type: apartments, required: true, description: Name of the apartment}
      visit_date: {type: date, required: true, description: Date for the visit to the apartment}
