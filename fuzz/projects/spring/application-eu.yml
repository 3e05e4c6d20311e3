shop:
  limit: &limit 100
  base: *limit
