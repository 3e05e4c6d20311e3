service: shop
provider:
  name: aws
  stage: ${opt:stage, 'dev'}
custom:
  regions: { dev: [EU], prod: [EU, UK] }
  topic: orders-${sls:stage}
functions:
  europe:
    handler: index.europe
    events:
      - sns:
          topicName: ${self:custom.topic}
          filterPolicy:
            region: ${self:custom.regions.${self:provider.stage}}
  large:
    handler: index.large
    events:
      - eventBridge:
          pattern:
            detail: { total: [{ numeric: [">", 100] }] }
      - sqs:
          arn: !GetAtt Jobs.Arn
          filterPatterns:
            - body: { kind: [resize] }
resources:
  Resources:
    Jobs:
      Type: AWS::SQS::Queue
      Properties:
        QueueName: !Sub "jobs-${AWS::Region}"
