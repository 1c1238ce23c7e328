//! The reading side of a stream.

use super::{ByteStream, Stream};
use crate::errno::Errno;

const BUFFER_SIZE: usize = 64 * 1024;
const LARGE_READ: usize = BUFFER_SIZE / 4 * 3;
/// A stream with more to read waits for the next turn, so that it cannot starve the others.
const READS_PER_TURN: usize = 16;

impl Stream {
    pub(super) fn read(&self) {
        let shared = &self.event_loop().0.read_buffer;
        let mut buffer = shared.take();
        for _ in 0..READS_PER_TURN {
            if !self.is_active() || self.event_loop().is_stopping() || !self.read_once(&mut buffer)
            {
                break;
            }
        }
        shared.set(buffer);
    }

    /// Tells whether there may be more. After a short read there is not, so asking again would
    /// only cost a system call.
    fn read_once(&self, buffer: &mut Vec<u8>) -> bool {
        let this = self.kind();
        let Some(consumer) = this.consumer.borrow().clone() else {
            self.stop_reading();
            return false;
        };
        let limit = consumer.capacity().min(BUFFER_SIZE);
        buffer.clear();
        buffer.reserve_exact(BUFFER_SIZE);
        let mut descriptors = Vec::new();
        let result = if limit == 0 {
            Err(Errno::ENOBUFS)
        } else if this.receives_descriptors.get() {
            this.channel.receive(buffer, limit, &mut descriptors)
        } else {
            this.channel.read(buffer, limit)
        };
        match result {
            Err(Errno::EAGAIN) => false,
            Ok(0) | Err(_) => {
                self.stop_reading();
                consumer.on_end(result.err().unwrap_or(Errno::EOF));
                false
            }
            Ok(count) => {
                self.count(&this.bytes_read, count);
                descriptors.into_iter().for_each(|descriptor| consumer.on_descriptor(descriptor));
                if count >= LARGE_READ {
                    consumer.on_large_data(buffer);
                } else {
                    consumer.on_data(buffer);
                }
                count == limit
            }
        }
    }
}
