//! One time zone as ICU describes it, made from IANA's compiled form, TZif (RFC 9636).

use anyhow::{Result, bail, ensure};
use tz::timezone::{AlternateTime, RuleDay, TransitionRule};
use tz::{LocalTimeType, TimeZone, UtcDateTime};

const HOUR: i32 = 3600;
const DAY: i32 = 24 * HOUR;

/// Seconds east of UTC, in ICU's two parts.
#[derive(Clone, Copy, PartialEq)]
pub struct Offset {
    pub standard: i32,
    pub daylight: i32,
}

#[derive(Clone, PartialEq)]
pub struct Zone {
    pub initial: Offset,
    /// By seconds since 1970, each with the offset that it starts.
    pub transitions: Vec<(i64, Offset)>,
    pub rule: Option<Rule>,
}

/// Daylight time that comes back each year.
#[derive(Clone, PartialEq)]
pub struct Rule {
    /// The transitions cover the years before this.
    pub first_year: i32,
    pub standard: i32,
    /// Five numbers for the start, five for the end, and the seconds saved.
    pub fields: Vec<i32>,
}

impl Zone {
    pub fn from_tzif(tzif: &[u8]) -> Result<Self> {
        let source = TimeZone::from_tz_data(tzif)?;
        let source = source.as_ref();
        let types = source.local_time_types();
        let initial = Offset { standard: types[0].ut_offset(), daylight: 0 };
        let mut zone = Self { initial, transitions: Vec::new(), rule: None };
        for transition in source.transitions() {
            let offset = zone.split(&types[transition.local_time_type_index()]);
            zone.add(transition.unix_leap_time(), offset);
        }
        if let Some(TransitionRule::Alternate(rule)) = source.extra_rule() {
            let since = source.transitions().last().map_or(0, |last| last.unix_leap_time());
            zone.follow(rule, since)?;
        }
        Ok(zone)
    }

    /// Where daylight time has become the standard time, goes on calling it daylight time, if the
    /// locales' names for the zone were written for `standard`. Vancouver's UTC-7 would otherwise
    /// read "Pacific Standard Time", which is UTC-8.
    pub fn keep_daylight_time(&mut self, standard: i32) {
        if let (None, [.., (_, before), (_, last)]) = (&self.rule, &self.transitions[..])
            && before.standard == standard
            && *last == (Offset { standard: standard + before.daylight, daylight: 0 })
        {
            self.transitions.pop();
        }
    }

    fn latest(&self) -> Offset {
        self.transitions.last().map_or(self.initial, |&(_, offset)| offset)
    }

    /// ICU has no abbreviations, so a change of those alone is left out.
    fn add(&mut self, time: i64, offset: Offset) {
        if offset != self.latest() {
            self.transitions.push((time, offset));
        }
    }

    /// TZif has only the sum. If standard time moved along with the clocks, an hour is assumed.
    fn split(&self, time: &LocalTimeType) -> Offset {
        let daylight = match time.ut_offset() - self.latest().standard {
            _ if !time.is_dst() => 0,
            saved if (1..=2 * HOUR).contains(&saved) => saved,
            _ => HOUR,
        };
        Offset { standard: time.ut_offset() - daylight, daylight }
    }

    /// TZif's rule starts at any moment and ICU's with a year, so the rest of the year is listed.
    fn follow(&mut self, rule: &AlternateTime, since: i64) -> Result<()> {
        let winter = Offset { standard: rule.std().ut_offset(), daylight: 0 };
        let summer = Offset { daylight: rule.dst().ut_offset() - winter.standard, ..winter };
        ensure!(summer.daylight > 0, "ICU has no negative daylight time");
        let start = Change::new(rule.dst_start(), rule.dst_start_time())?;
        let end = Change::new(rule.dst_end(), rule.dst_end_time())?;

        let year = UtcDateTime::from_timespec(since, 0)?.year();
        let mut rest =
            [(start.time(year, rule.std())?, summer), (end.time(year, rule.dst())?, winter)];
        rest.sort_by_key(|&(time, _)| time);
        for (time, offset) in rest.into_iter().filter(|&(time, _)| time > since) {
            self.add(time, offset);
        }
        let fields = [&start.fields()[..], &end.fields(), &[summer.daylight]].concat();
        self.rule = Some(Rule { first_year: year + 1, standard: winter.standard, fields });
        Ok(())
    }
}

/// A yearly change of the clocks: on the first `weekday` from `day` on, at `seconds` by the wall.
struct Change {
    month: u8,
    day: i32,
    /// Sunday is 0.
    weekday: i32,
    seconds: i32,
}

impl Change {
    fn new(date: &RuleDay, seconds: i32) -> Result<Self> {
        let RuleDay::MonthWeekDay(date) = date else { bail!("a rule counts days of the year") };
        let month = date.month();
        let length = match month {
            2 => 28,
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        };
        let day = match date.week() {
            5 if month == 2 => bail!("a rule depends on leap years"),
            5 => length - 6,
            week => 7 * i32::from(week) - 6,
        };
        // TZif's times run into other days, and ICU's do not.
        let (days, seconds) = match seconds {
            DAY => (0, DAY),
            _ => (seconds.div_euclid(DAY), seconds.rem_euclid(DAY)),
        };
        let (day, weekday) = (day + days, (i32::from(date.week_day()) + days).rem_euclid(7));
        ensure!((1..=length - 6).contains(&day), "a rule runs into another month");
        Ok(Self { month, day, weekday, seconds })
    }

    fn time(&self, year: i32, before: &LocalTimeType) -> Result<i64> {
        let earliest = UtcDateTime::new(year, self.month, self.day.try_into()?, 0, 0, 0, 0)?;
        let days = (self.weekday - i32::from(earliest.week_day())).rem_euclid(7);
        Ok(earliest.unix_time() + i64::from(days * DAY + self.seconds - before.ut_offset()))
    }

    /// As `icu::SimpleTimeZone` takes them. A negative weekday means "on or after".
    fn fields(&self) -> [i32; 5] {
        const WALL_TIME: i32 = 0;
        [i32::from(self.month) - 1, self.day, -(self.weekday + 1), self.seconds, WALL_TIME]
    }
}
