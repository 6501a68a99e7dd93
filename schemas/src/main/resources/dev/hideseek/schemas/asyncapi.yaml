asyncapi: 3.0.0
info:
  title: hideseek
  version: 0.1.0
  description: >-
    Answers each committed query with one result or one dead letter.
    Readers need isolation.level=read_committed.
defaultContentType: application/json

servers:
  local:
    host: localhost:9092
    protocol: kafka
    description: The broker of `hideseek dev`.

channels:
  queries:
    address: hideseek.queries
    messages:
      query: { $ref: '#/components/messages/query' }
    bindings:
      kafka: { partitions: 4, bindingVersion: 0.5.0 }
  results:
    address: hideseek.results
    messages:
      result: { $ref: '#/components/messages/result' }
    bindings: &notCompacted
      kafka:
        partitions: 4
        topicConfiguration: { cleanup.policy: [delete] }
        bindingVersion: 0.5.0
  deadLetters:
    address: hideseek.dead-letters
    messages:
      deadLetter: { $ref: '#/components/messages/deadLetter' }
    bindings: *notCompacted
  replies:
    address: null
    description: The topic in the query's kafka_replyTopic header, if it matches --reply-topics.
    messages:
      result: { $ref: '#/components/messages/result' }
      rejection: { $ref: '#/components/messages/rejection' }

operations:
  answerQuery:
    action: receive
    channel: { $ref: '#/channels/queries' }
    bindings:
      kafka:
        groupId: { type: string, default: hideseek }
        bindingVersion: 0.5.0
    reply:
      address: { location: '$message.header#/kafka_replyTopic' }
      channel: { $ref: '#/channels/replies' }
  publishResult:
    action: send
    channel: { $ref: '#/channels/results' }
  publishDeadLetter:
    action: send
    channel: { $ref: '#/channels/deadLetters' }

components:
  messages:
    query:
      summary: Asks one of the variants standard, free-teleport, count-ways and moving-target.
      payload: { $ref: ./query.schema.json }
      headers:
        type: object
        properties:
          kafka_replyTopic: { type: string }
          kafka_replyPartition: { type: string, format: binary, description: '4 bytes, big-endian.' }
          kafka_correlationId: { type: string, format: binary }
      correlationId: &correlationId
        location: '$message.header#/kafka_correlationId'
      bindings: &keyed
        kafka:
          key: { type: string, format: binary, description: Optional. An outcome has its query's key. }
          bindingVersion: 0.5.0
    result:
      summary: The time and the path. count-ways adds ways, and moving-target adds caught.
      payload: { $ref: ./result.schema.json }
      correlationId: *correlationId
      bindings: *keyed
    rejection:
      payload: { $ref: ./rejection.schema.json }
      headers: { $ref: '#/components/schemas/errorHeaders' }
      correlationId: *correlationId
      bindings: *keyed
    deadLetter:
      description: The record's own key, value and headers, and the reason.
      contentType: application/octet-stream
      payload: { type: string, format: binary }
      headers: { $ref: '#/components/schemas/errorHeaders' }
      bindings: *keyed
  schemas:
    errorHeaders:
      type: object
      required:
        - hideseek.error.code
        - hideseek.error.message
        - hideseek.error.topic
        - hideseek.error.partition
        - hideseek.error.offset
      properties:
        hideseek.error.code: { type: string }
        hideseek.error.message: { type: string }
        hideseek.error.topic: { type: string }
        hideseek.error.partition: { type: string, pattern: '^[0-9]+$' }
        hideseek.error.offset: { type: string, pattern: '^[0-9]+$' }
        hideseek.error.truncated:
          type: string
          pattern: '^[0-9]+$'
          description: The record's size in bytes, if it was cut to fit the topic.
