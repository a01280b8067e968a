package io.github.deadline.it.services;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.deadline.test.ReadBehaviours;
import io.github.deadline.test.WriteBehaviours;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.beans.factory.BeanFactory;

/** The behaviours that every integration must pass, for two of the shop's steps whose peer does {@link Job}s. */
abstract class PeerBehaviours implements ReadBehaviours, WriteBehaviours {

    private final Map<String, Job> written = new ConcurrentHashMap<>();
    private final String name;
    private final String readStep;
    private final String writeStep;

    PeerBehaviours(String name, String readStep, String writeStep) {
        this.name = name;
        this.readStep = readStep;
        this.writeStep = writeStep;
    }

    @Override
    public BeanFactory application() {
        return Shops.STARTER.context();
    }

    @Override
    public String integrationName() {
        return name;
    }

    @Override
    public AutoCloseable stall() {
        return Job.holdAnswers();
    }

    @Override
    public void read(String id) {
        assertThat(run(readStep).events()).contains("done");
    }

    @Override
    public void write(String id) {
        written.put(id, run(writeStep));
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
