package io.github.deadline.it.kotlin

import io.github.deadline.Deadlines
import io.github.deadline.WithDeadline
import java.time.Duration
import java.util.concurrent.CompletableFuture
import java.util.concurrent.Executors
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.asCoroutineDispatcher
import kotlinx.coroutines.async
import kotlinx.coroutines.coroutineScope
import kotlinx.coroutines.delay
import kotlinx.coroutines.withContext
import org.springframework.web.bind.annotation.GetMapping
import org.springframework.web.bind.annotation.RestController

/** One thread that all requests share, as an event loop is. */
private val loop = Executors.newSingleThreadExecutor { Thread(it).apply { isDaemon = true } }

/** The time left, in whole minutes rounded up, so that a slow machine does not show. */
private fun left() = Deadlines.current().map { (it.remaining().toMinutes() + 1).toString() }.orElse("none")

val tenant = ThreadLocal<String>()

open class Reports {
    @WithDeadline("119s")
    open suspend fun slow(): String {
        delay(1)
        return left()
    }
}

@RestController
class Handlers(private val reports: Reports) {
    @GetMapping("/hops")
    suspend fun hops(): String {
        val first = left()
        delay(1)
        val resumed = left()
        val blocking = withContext(Dispatchers.IO) { left() }
        val child = coroutineScope { async(Dispatchers.Default) { left() }.await() }
        return "$first $resumed $blocking $child"
    }

    @GetMapping("/scope")
    suspend fun scope(): String {
        withContext(loop.asCoroutineDispatcher()) {}
        val inside = Deadlines.within(Duration.ofSeconds(59)).use {
            delay(1)
            left() + " " + withContext(Dispatchers.IO) { left() } + " " + coroutineScope { async { left() }.await() }
        }
        val closed = left()
        delay(1)
        return "$inside $closed ${left()}"
    }

    @GetMapping("/child-scope")
    suspend fun childScope(): String = coroutineScope {
        val child = async { Deadlines.within(Duration.ofSeconds(59)).use { delay(100).let { left() } } }
        delay(10)
        left() + " " + child.await()
    }

    @GetMapping("/annotated")
    suspend fun annotated() = reports.slow() + " " + left()

    @GetMapping("/tenant")
    suspend fun tenantElsewhere() = withContext(Dispatchers.IO) { "${tenant.get()}" }

    @GetMapping("/loop")
    fun leftOnLoop(): CompletableFuture<String> = CompletableFuture.supplyAsync(::left, loop)
}
