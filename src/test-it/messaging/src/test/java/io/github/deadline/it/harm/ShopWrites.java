package io.github.deadline.it.harm;

import io.github.deadline.test.WriteBehaviours;
import org.springframework.beans.factory.BeanFactory;

/** The shared behaviours of writes, for one of the shop's clients. */
abstract class ShopWrites implements WriteBehaviours {

    static final int AMPLE = 60_000;

    final Running shop = Running.shop();
    final String id = Ledger.newId();
    private final Technology technology;

    ShopWrites(Technology technology) {
        this.technology = technology;
    }

    @Override
    public BeanFactory application() {
        return shop.application();
    }

    @Override
    public String integrationName() {
        return technology.integrationName();
    }

    @Override
    public AutoCloseable stall() {
        return shop.stall(technology);
    }

    @Override
    public void write(String written) {
        shop.bean(Shop.class).write(technology, written);
    }

    @Override
    public boolean isWritten(String written) {
        return shop.isWritten(technology, written);
    }

    @Override
    public void lateWork() {
        shop.bean(Shop.class).hasRow(id);
    }
}
