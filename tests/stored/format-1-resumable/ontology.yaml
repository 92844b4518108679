domains:
  pizza:
    slots:
      size: [small, large]
      price: {kind: money, informable: false}
