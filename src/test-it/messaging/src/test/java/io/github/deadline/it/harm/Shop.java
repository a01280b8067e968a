package io.github.deadline.it.harm;

import jakarta.servlet.http.HttpSession;
import java.util.Objects;
import java.util.UUID;
import org.apache.kafka.clients.admin.NewTopic;
import org.springframework.amqp.core.Queue;
import org.springframework.amqp.rabbit.annotation.RabbitListener;
import org.springframework.amqp.rabbit.connection.ConnectionFactory;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jms.annotation.JmsListener;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.mail.SimpleMailMessage;
import org.springframework.mail.javamail.JavaMailSenderImpl;
import org.springframework.messaging.handler.annotation.Header;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Ordinary application code, which knows nothing of the starter. */
@RestController
@RequestMapping("/{mode}")
class Shop {

    static final String ORDERS = "orders";
    static final String QUOTES = "quotes";

    private final JdbcTemplate jdbc;
    private final StringRedisTemplate redis;
    private final KafkaTemplate<String, String> kafka;
    private final RabbitTemplate rabbit;
    private final JmsTemplate jms;
    private final JavaMailSenderImpl mail;
    private final Prices prices;

    Shop(
            JdbcTemplate jdbc,
            StringRedisTemplate redis,
            KafkaTemplate<String, String> kafka,
            @Qualifier("transactedRabbit") RabbitTemplate rabbit,
            JmsTemplate jms,
            JavaMailSenderImpl mail,
            Prices prices) {
        this.jdbc = jdbc;
        this.redis = redis;
        this.kafka = kafka;
        this.rabbit = rabbit;
        this.jms = jms;
        this.mail = mail;
        this.prices = prices;
        jdbc.execute("create table entry (id varchar(40) primary key)");
    }

    /** Returns once the server has acknowledged it. */
    void write(Technology technology, String id) {
        switch (technology) {
            case REDIS -> redis.opsForValue().set(id, "written");
            case KAFKA -> kafka.send(ORDERS, id).join();
            case RABBITMQ -> rabbit.convertAndSend(ORDERS, id);
            case JMS -> jms.convertAndSend(ORDERS, id);
            case MAIL -> {
                SimpleMailMessage message = new SimpleMailMessage();
                message.setTo("customer@localhost");
                message.setSubject(id);
                message.setText("Thank you");
                mail.send(message);
            }
        }
    }

    boolean hasRow(String id) {
        return !jdbc.queryForList("select id from entry where id = ?", id).isEmpty();
    }

    @RequestMapping("/order")
    String order(@RequestParam Technology over, @RequestParam String id) {
        Inbox.take("began " + id);
        write(over, id);
        if (!hasRow(id)) {
            jdbc.update("insert into entry values (?)", id);
        }
        return "ordered";
    }

    @RequestMapping("/stock")
    String stock(@RequestParam String id) {
        return "stock " + redis.opsForValue().get(id);
    }

    @GetMapping("/price")
    String price(@RequestParam String id) {
        return prices.of(id);
    }

    @GetMapping("/visit")
    int visit(HttpSession session, @RequestParam int millis) throws InterruptedException {
        int visits = (Integer) Objects.requireNonNullElse(session.getAttribute("visits"), 0) + 1;
        session.setAttribute("visits", visits);
        Thread.sleep(millis);
        return visits;
    }

    @GetMapping("/visits")
    String visits(HttpSession session) {
        return String.valueOf(session.getAttribute("visits"));
    }

    static class Prices {

        private final CacheManager caches;

        Prices(CacheManager caches) {
            this.caches = caches;
        }

        @Cacheable("prices")
        public String of(String id) {
            return UUID.randomUUID().toString();
        }

        @Cacheable("prices")
        public String slowly(String id) throws InterruptedException {
            Thread.sleep(600);
            return "rate " + caches.getCache("rates").get(id);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @EnableCaching
    @Import({Prices.class, TransactedTemplates.class})
    static class Wiring {

        @Bean
        Queue orders() {
            return new Queue(ORDERS);
        }

        @Bean
        NewTopic ordersTopic() {
            return new NewTopic(ORDERS, 1, (short) 1);
        }

        @Bean(defaultCandidate = false)
        RabbitTemplate transactedRabbit(ConnectionFactory connections) {
            RabbitTemplate template = new RabbitTemplate(connections);
            template.setChannelTransacted(true);
            return template;
        }

        @KafkaListener(topics = ORDERS, groupId = "shop", autoStartup = "${deadline.enabled:true}")
        void fromKafka(String id, @Header(name = "Deadline-Remaining-Ms", required = false) byte[] budget) {
            if (budget != null) {
                Inbox.take("budget " + id);
            }
            Inbox.take(id);
        }

        @RabbitListener(queues = ORDERS, autoStartup = "${deadline.enabled:true}")
        void fromRabbit(String id) {
            Inbox.take(id);
        }

        @JmsListener(destination = ORDERS)
        void fromJms(String id) {
            Inbox.take(id);
        }
    }
}
