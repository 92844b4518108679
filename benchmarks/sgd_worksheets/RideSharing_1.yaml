# Model-written, after the schema of the Schema-Guided Dialogue corpus (Rastogi et al. 2020).
worksheets:
  ride:
    description: call a taxi
    action: GetRide
    confirm: true
    fields:
      destination: {type: text, required: true, description: Destination for taxi ride}
      number_of_riders:
        {type: int, required: true, names: [people, riders, seats], description: Number of riders to call taxi for}
      shared_ride:
        {type: boolean, required: true, names: [shared], description: Whether the ride is shared with other passengers}
