//! The reading side of a stream.

use super::{ByteStream, Consumer, Stream};
use crate::errno::{Errno, Result};

/// The most that one read brings.
pub const READ_SIZE: usize = 64 * 1024;
/// A stream with more to read waits for the next turn, so that it cannot starve the others.
const READS_PER_TURN: usize = 16;

impl Stream {
    /// After a short read there is no more, so asking again would only cost a system call.
    pub(super) fn read(&self) {
        for _ in 0..READS_PER_TURN {
            if !self.is_active() || self.event_loop().is_stopping() {
                return;
            }
            let Some(consumer) = self.kind().consumer.borrow().clone() else {
                return self.stop_reading();
            };
            match self.read_in_place(&*consumer).unwrap_or_else(|| self.read_shared(&*consumer)) {
                Ok(()) if self.kind().in_bulk.get() => {}
                Ok(()) | Err(Errno::EAGAIN) => return,
                Err(reason) => {
                    self.stop_reading();
                    return consumer.on_end(reason);
                }
            }
        }
    }

    /// `None` if the consumer declines.
    fn read_in_place(&self, consumer: &dyn Consumer) -> Option<Result<()>> {
        let this = self.kind();
        if this.receives_descriptors.get() {
            return None;
        }
        let mut result = Ok(0);
        let accepted = consumer.read_in_place(this.in_bulk.get(), &mut |buffer| {
            result = self.fill(buffer, |buffer| this.channel.read(buffer));
            result.unwrap_or(0)
        });
        accepted.then(|| result.map(drop))
    }

    fn read_shared(&self, consumer: &dyn Consumer) -> Result<()> {
        let (this, shared) = (self.kind(), &self.event_loop().0.read_buffer);
        let mut buffer = shared.take().unwrap_or_else(|| vec![0; READ_SIZE].into());
        let mut descriptors = Vec::new();
        let result = self.fill(&mut buffer, |buffer| match this.receives_descriptors.get() {
            true => this.channel.receive(buffer, &mut descriptors),
            false => this.channel.read(buffer),
        });
        if let Ok(count) = result {
            descriptors.into_iter().for_each(|descriptor| consumer.on_descriptor(descriptor));
            consumer.on_data(&buffer[..count]);
        }
        shared.set(Some(buffer));
        result.map(drop)
    }

    pub(super) fn read_owned(&self) -> Result<Vec<u8>> {
        self.fd()?;
        let mut bytes = vec![0; READ_SIZE];
        let count = self.fill(&mut bytes, |buffer| self.kind().channel.read(buffer))?;
        bytes.truncate(count);
        Ok(bytes)
    }

    /// Never returns zero: the end of the stream is `EOF`.
    fn fill(
        &self,
        buffer: &mut [u8],
        read: impl FnOnce(&mut [u8]) -> Result<usize>,
    ) -> Result<usize> {
        if buffer.is_empty() {
            return Err(Errno::ENOBUFS);
        }
        let count = read(buffer)?;
        if count == 0 {
            return Err(Errno::EOF);
        }
        self.kind().in_bulk.set(count == buffer.len());
        self.count(&self.kind().bytes_read, count);
        Ok(count)
    }
}
