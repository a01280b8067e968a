package io.github.deadline.it.services;

class OkHttpBehavioursIT extends PeerBehaviours {

    OkHttpBehavioursIT() {
        super("okhttp", "okhttp-get", "okhttp-post");
    }
}
