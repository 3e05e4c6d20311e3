version: 1
destination: parcels
tests:
  - name: a book goes by post
    headers: { service: economy, grams: 400 }
    consumers: [post]
  - name: a chair goes by van
    headers: { service: economy, grams: 7000 }
    consumers: [van]
  - name: express goes by courier, whatever it weighs
    headers: { service: express, grams: 7000 }
    consumers: [courier]
