version: 1
destinations:
  parcels:
    schema: parcel.schema.json
    require: [coverage, exclusivity]
tests: routing.test.yaml
