variable "topic" {}
variable "queue" {}

resource "aws_sns_topic_subscription" "this" {
  topic_arn     = var.topic
  protocol      = "sqs"
  endpoint      = var.queue
  filter_policy = jsonencode({ service = ["express", "freight"] })
}
