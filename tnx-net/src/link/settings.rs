use std::ops::{Range, RangeInclusive};
use std::str::FromStr;
use std::time::Duration;

use smart_default::SmartDefault;

use crate::error::{Result, TransportError};
use crate::trust::printable;

const MAX_DELAY_MS: f64 = 60_000.0;
const DAY_MS: f64 = 86_400_000.0;

/// How a simulated path behaves in each direction. The default is a perfect one.
///
/// As text it is a list such as `rtt=100,jitter=10,loss=5`; each field names its key.
#[derive(Clone, Debug, PartialEq, SmartDefault)]
pub struct LinkSettings {
    /// `rtt`, in ms: the round trip. Each direction takes half.
    pub rtt: Duration,
    /// `jitter`, in ms: how far the round trip strays either way. It reorders nothing.
    pub jitter: Duration,
    /// `loss`: the percentage of datagrams that are dropped at random.
    pub loss_percent: f64,
    /// `duplicate`: the percentage that arrive twice.
    pub duplicate_percent: f64,
    /// `reorder`: the percentage that are held back by up to 40 ms.
    pub reorder_percent: f64,
    /// `mbit`, in Mbit/s: the bandwidth, counting UDP and IP headers.
    pub bits_per_second: Option<u64>,
    /// `queue`, in ms: the longest wait for bandwidth, past which a datagram is dropped. The
    /// default is 100.
    #[default(Duration::from_millis(100))]
    pub queue: Duration,
    /// `outage=START+LENGTH`, in ms, any number of times: when all that is sent is dropped.
    pub outages: Vec<Range<Duration>>,
}

impl FromStr for LinkSettings {
    type Err = TransportError;

    fn from_str(text: &str) -> Result<Self> {
        let mut settings = Self::default();
        let mut seen = Vec::new();
        for item in text
            .split(',')
            .map(str::trim)
            .filter(|item| !item.is_empty())
        {
            let fail = |why: &str| {
                TransportError::Invalid(format!("link setting `{}`: {why}", printable(item)))
            };
            let (key, value) = item
                .split_once('=')
                .ok_or_else(|| fail("expected KEY=VALUE, as in rtt=100"))?;
            let key = key.trim();
            if seen.contains(&key) {
                return Err(fail("it is given twice"));
            }
            settings.set(key, value).map_err(|why| fail(&why))?;
            seen.extend((key != "outage").then_some(key));
        }
        Ok(settings)
    }
}

impl LinkSettings {
    fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        let percent = || number(value, 0.0..=100.0, "a percentage");
        match key {
            "rtt" => self.rtt = millis(value, MAX_DELAY_MS)?,
            "jitter" => self.jitter = millis(value, MAX_DELAY_MS)?,
            "queue" => self.queue = millis(value, MAX_DELAY_MS)?,
            "loss" => self.loss_percent = percent()?,
            "duplicate" => self.duplicate_percent = percent()?,
            "reorder" => self.reorder_percent = percent()?,
            "mbit" => {
                self.bits_per_second = Some((number(value, 0.001..=1e6, "Mbit/s")? * 1e6) as u64)
            }
            "outage" => {
                let (start, length) = value
                    .split_once('+')
                    .ok_or("expected START+LENGTH, in milliseconds")?;
                let start = millis(start, DAY_MS)?;
                self.outages.push(start..start + millis(length, DAY_MS)?);
            }
            _ => {
                return Err(
                    "the keys are rtt, jitter, loss, duplicate, reorder, mbit, queue and outage"
                        .into(),
                );
            }
        }
        Ok(())
    }
}

fn millis(text: &str, most: f64) -> Result<Duration, String> {
    Ok(Duration::from_micros(
        (number(text, 0.0..=most, "milliseconds")? * 1e3).round() as u64,
    ))
}

fn number(text: &str, range: RangeInclusive<f64>, unit: &str) -> Result<f64, String> {
    let value = text
        .trim()
        .parse()
        .ok()
        .filter(|value| range.contains(value));
    value.ok_or_else(|| {
        format!(
            "expected {unit} from {} to {}, as a bare number",
            range.start(),
            range.end()
        )
    })
}
