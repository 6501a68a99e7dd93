# docker compose up --scale processor=3     Kafka at localhost:9092, and three processors
# docker compose run --rm load              a load test against them
name: hideseek

services:
  kafka:
    image: apache/kafka:4.2.2
    ports:
      - 127.0.0.1:9092:9092
    volumes:
      - kafka-data:/var/lib/kafka/data
    # Any KAFKA_ variable makes the image drop all its defaults, so all are given here.
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_LISTENERS: HOST://:9092,NETWORK://:19092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:9092,NETWORK://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,NETWORK:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: NETWORK
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_SHARE_COORDINATOR_STATE_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_SHARE_COORDINATOR_STATE_TOPIC_MIN_ISR: 1
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-cluster.sh, cluster-id, --bootstrap-server, "kafka:19092"]
      interval: 10s
      timeout: 15s
      retries: 12

  # No published port and no instance id, so that it can be scaled.
  processor:
    build: .
    command: [serve, --create-topics, --partitions, "12"]
    environment:
      HIDESEEK_BOOTSTRAP_SERVER: kafka:19092
    depends_on:
      kafka:
        condition: service_healthy
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8080/readyz"]
      interval: 5s
      timeout: 3s
      retries: 12
    mem_limit: 768m
    stop_grace_period: 15s
    restart: on-failure

  load:
    profiles: [load]
    build: .
    command: [load, --throughput, "5000"]
    environment:
      HIDESEEK_BOOTSTRAP_SERVER: kafka:19092
    # Depending on the processors would make `run` scale them back to one, so start them first.
    depends_on:
      kafka:
        condition: service_healthy

volumes:
  kafka-data:
