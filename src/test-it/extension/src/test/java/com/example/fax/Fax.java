package com.example.fax;

import java.io.IOException;
import java.net.Socket;

/** A made-up vendor's SDK, which has one socket for each call. */
public interface Fax {

    /** Sends a command over {@code line} and waits for the reply. Only {@code STATUS} changes nothing. */
    String exchange(Socket line, String command) throws IOException;
}
