package dev.croniq.port;

import dev.croniq.plugin.OperationException;
import java.util.concurrent.atomic.AtomicLong;

/** A number of bytes that is shared out until none are left. For any thread. */
public final class Budget {
    private final AtomicLong used = new AtomicLong();
    private final long bytes;
    private final String what;

    /** @param what completes "the server has no room for more" */
    Budget(long bytes, String what) {
        this.bytes = bytes;
        this.what = what;
    }

    public Share share() {
        return new Share(false);
    }

    /** One that may be held for long, and so leaves a quarter to those that come and go. */
    public Share lastingShare() {
        return new Share(true);
    }

    /** Refuses what would not fit even if it came alone. */
    void requirePossible(long size) {
        if (size > bytes - bytes / 4) {
            throw new OperationException(
                    413, "too_large", "the body holds too many values for this server's heap; send it in parts");
        }
    }

    public final class Share {
        private final boolean lasting;
        private long held;

        private Share(boolean lasting) {
            this.lasting = lasting;
        }

        /** Throws the refusal if there is no room. A share leaves as much as it takes, so smaller ones still fit. */
        public synchronized Share growTo(long size) {
            if (size > held) {
                requirePossible(size);
                long more = size - held;
                if (used.addAndGet(more) > bytes - (lasting ? bytes / 4 : Math.min(size, bytes / 4))) {
                    used.addAndGet(-more);
                    throw Capacity.busy(what);
                }
                held = size;
            }
            return this;
        }

        public synchronized void release() {
            used.addAndGet(-held);
            held = 0;
        }
    }
}
