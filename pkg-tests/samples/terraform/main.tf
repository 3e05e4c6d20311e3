# plan.json is OpenTofu's plan of this, from `tofu show -json`. The provider's settings let it plan with no account.
provider "aws" {
  region                      = "eu-west-1"
  skip_credentials_validation = true
  skip_metadata_api_check     = true
  skip_requesting_account_id  = true
}

resource "aws_sns_topic" "parcels" {
  name = "parcels"
}

resource "aws_sqs_queue" "labels" {}

resource "aws_sns_topic_subscription" "light" {
  for_each      = toset(["economy", "express"])
  topic_arn     = aws_sns_topic.parcels.arn
  protocol      = "sqs"
  endpoint      = aws_sqs_queue.labels.arn
  filter_policy = jsonencode({ service = [each.key] })
}

module "heavy" {
  source = "./route"
  topic  = aws_sns_topic.parcels.arn
  queue  = aws_sqs_queue.labels.arn
}

resource "aws_cloudwatch_event_bus" "orders" {
  name = "orders"
}

resource "aws_cloudwatch_event_rule" "large" {
  event_bus_name = aws_cloudwatch_event_bus.orders.name
  event_pattern  = jsonencode({ detail = { total = [{ numeric = [">", 100] }] } })
}

resource "aws_lambda_event_source_mapping" "print" {
  event_source_arn = aws_sqs_queue.labels.arn
  function_name    = "print"
  filter_criteria {
    filter {
      pattern = jsonencode({ body = { copies = [1] } })
    }
  }
}
