package io.github.deadline.it.services;

class AwsBehavioursIT extends PeerBehaviours {

    AwsBehavioursIT() {
        super("aws", "aws-get", "aws-put");
    }
}
