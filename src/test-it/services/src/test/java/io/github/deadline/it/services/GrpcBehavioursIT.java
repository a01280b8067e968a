package io.github.deadline.it.services;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.test.ReadBehaviours;
import io.github.deadline.test.WriteBehaviours;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.beans.factory.BeanFactory;

/** The behaviours that every integration must pass. */
class GrpcBehavioursIT implements ReadBehaviours, WriteBehaviours {

    private final Map<String, Job> written = new ConcurrentHashMap<>();

    @Override
    public BeanFactory application() {
        return Shops.STARTER.context();
    }

    @Override
    public String integrationName() {
        return "grpc";
    }

    @Override
    public AutoCloseable stall() {
        return Job.holdAnswers();
    }

    @Override
    public void read(String id) {
        assertThat(run("grpc-read").events()).contains("done");
    }

    @Override
    public void write(String id) {
        written.put(id, run("grpc-write"));
    }

    @Override
    public boolean isWritten(String id) {
        return written.get(id).events().contains("done");
    }

    private Job run(String step) {
        Job job = Job.taking(0);
        application().getBean(Shop.class).run(step + ":" + job);
        return job;
    }
}
