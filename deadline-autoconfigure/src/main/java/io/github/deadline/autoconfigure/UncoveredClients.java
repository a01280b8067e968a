package io.github.deadline.autoconfigure;

import static java.util.Objects.requireNonNullElse;

import io.github.deadline.internal.budget.UnseenWork;
import org.springframework.core.io.ResourceLoader;

/** Well-known clients that can write, and that the starter does not cover. Any unsafe handler may have used one. */
final class UncoveredClients {

    /** A class of each, and its name. The class path is asked, since a client that is made by hand is no bean. */
    private static final String KNOWN = """
            io.lettuce.core.RedisClient Lettuce
            redis.clients.jedis.Jedis Jedis
            org.redisson.Redisson Redisson
            net.spy.memcached.MemcachedClient Memcached
            com.hazelcast.core.HazelcastInstance Hazelcast
            com.mongodb.MongoClientSettings MongoDB
            com.datastax.oss.driver.api.core.CqlSession Cassandra
            com.couchbase.client.core.Core Couchbase
            org.neo4j.driver.Driver Neo4j
            org.elasticsearch.client.RestClient Elasticsearch
            co.elastic.clients.elasticsearch.ElasticsearchClient Elasticsearch
            org.opensearch.client.RestClient OpenSearch
            io.r2dbc.spi.ConnectionFactory R2DBC
            org.springframework.ldap.core.LdapTemplate LDAP
            org.apache.kafka.clients.producer.KafkaProducer Kafka
            com.rabbitmq.client.Connection RabbitMQ
            com.rabbitmq.client.amqp.Connection RabbitMQ over AMQP 1.0
            com.rabbitmq.stream.Environment RabbitMQ Streams
            reactor.kafka.sender.KafkaSender Reactor Kafka
            reactor.rabbitmq.Sender Reactor RabbitMQ
            org.springframework.cloud.stream.binder.Binder Spring Cloud Stream
            org.apache.camel.ProducerTemplate Camel
            jakarta.jms.ConnectionFactory JMS
            org.apache.pulsar.client.api.PulsarClient Pulsar
            io.nats.client.Connection NATS
            org.eclipse.paho.client.mqttv3.MqttClient MQTT
            org.springframework.web.socket.WebSocketSession WebSocket
            jakarta.mail.Transport mail
            io.grpc.stub.AbstractStub gRPC
            software.amazon.awssdk.core.SdkClient AWS
            com.amazonaws.AmazonWebServiceClient AWS SDK v1
            com.azure.core.http.HttpPipeline Azure
            com.google.api.gax.rpc.ClientContext Google Cloud
            com.stripe.Stripe Stripe""";

    private UncoveredClients() {}

    static void addTo(UnseenWork unseen, ResourceLoader classPath) {
        ClassLoader loader = requireNonNullElse(classPath.getClassLoader(), UncoveredClients.class.getClassLoader());
        KNOWN.lines()
                .map(line -> line.split(" ", 2))
                .filter(client -> loader.getResource(client[0].replace('.', '/') + ".class") != null)
                .forEach(client -> unseen.addClient(client[1]));
    }
}
