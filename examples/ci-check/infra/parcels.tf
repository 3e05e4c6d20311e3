variable "letter_box_grams" {
  description = "The heaviest parcel that goes by post."
  type        = number
  default     = 2000
}

locals {
  routes = {
    courier = { service = ["express"] }
    post    = { service = ["economy"], grams = [{ numeric = ["<", var.letter_box_grams] }] }
    van     = { service = ["economy"], grams = [{ numeric = [">", var.letter_box_grams] }] }
  }
}

resource "aws_sns_topic" "parcels" {
  name = "parcels"
}

resource "aws_sqs_queue" "route" {
  for_each = local.routes
  name     = "parcels-${each.key}"
}

resource "aws_sns_topic_subscription" "route" {
  for_each      = local.routes
  topic_arn     = aws_sns_topic.parcels.arn
  protocol      = "sqs"
  endpoint      = aws_sqs_queue.route[each.key].arn
  filter_policy = jsonencode(each.value)
}
