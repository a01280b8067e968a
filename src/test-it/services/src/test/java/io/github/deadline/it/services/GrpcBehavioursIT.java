package io.github.deadline.it.services;

class GrpcBehavioursIT extends PeerBehaviours {

    GrpcBehavioursIT() {
        super("grpc", "grpc-read", "grpc-write");
    }
}
