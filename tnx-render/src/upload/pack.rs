//! Copies what a plan names out of a frame. Values go as they are: the GPU converts them.
//!
//! The packet, which `scatter.wgsl` reads, is a header for each sparse page and then each page's
//! body: its changed lanes, followed by their values one column after another.

use tnx_core::host::Pool;
use tnx_core::publish::{Bitplane, DRAWN_COLUMNS, Frame, LaneList};
use wgpu::WriteOnly;

use super::layout::{COLUMN_BYTES, Strip};
use super::plan::{DENSE_SLOTS, Run, SparsePage, Stale};

/// The page, its changed columns, its number of changed slots, and where its body starts.
const HEADER_WORDS: usize = 4;

/// The most that one page adds to the packet.
pub(super) const MAX_PACKET_BYTES_PER_PAGE: usize =
    4 * (HEADER_WORDS + DENSE_SLOTS * (1 + DRAWN_COLUMNS));

/// Below these sizes, waking a worker costs more than it saves. A gathered word is a cache
/// miss, so it takes far fewer of them.
const PARALLEL_RUN_BYTES: usize = 1 << 20;
const PARALLEL_GATHER_WORDS: usize = 1 << 15;

/// Columns of pages, or sparse pages, in one job for the pool.
const ITEMS_PER_JOB: usize = 32;

/// Writes the runs one after another into `out`, which is exactly as long.
pub(super) fn pack_runs(
    pool: &Pool,
    frame: &Frame,
    teleports: &[Bitplane],
    runs: &[Run],
    mut out: WriteOnly<'_, [u8]>,
) {
    let sources = |runs| sources(frame, teleports, runs);
    if out.len() >= PARALLEL_RUN_BYTES && pool.threads() > 1 {
        let split = runs.partition_point(|run| matches!(run.strip, Strip::Column(_)));
        let (columns, planes) = runs.split_at(split);
        let (head, tail) = out.split_at(columns.iter().map(Run::bytes).sum());
        let targets = head.into_chunks::<COLUMN_BYTES>().0.into_iter().map(Some);
        let mut copies: Vec<_> = targets.zip(sources(columns)).collect();
        in_parallel(pool, &mut copies, |(target, source)| {
            if let Some(target) = target.take() {
                WriteOnly::<[u8]>::from(target).copy_from_slice(source);
            }
        });
        return copy_in_order(sources(planes), tail);
    }
    copy_in_order(sources(runs), out.slice(..));
}

fn sources<'a>(
    frame: &'a Frame,
    teleports: &'a [Bitplane],
    runs: &'a [Run],
) -> impl Iterator<Item = &'a [u8]> {
    runs.iter().flat_map(move |run| {
        (run.pages.clone()).map(move |page| run.strip.bytes(frame.page(page), &teleports[page]))
    })
}

fn copy_in_order<'a>(sources: impl Iterator<Item = &'a [u8]>, mut out: WriteOnly<'_, [u8]>) {
    for source in sources {
        let (mut target, rest) = out.split_at(source.len());
        target.copy_from_slice(source);
        out = rest;
    }
}

/// Replaces `packet` with the changed slots of the sparse pages.
pub(super) fn pack_sparse(
    pool: &Pool,
    frame: &Frame,
    stale: &[Stale],
    sparse: &[SparsePage],
    packet: &mut Vec<u32>,
) {
    let mut start = sparse.len() * HEADER_WORDS;
    let words = start + sparse.iter().map(|page| page.words).sum::<usize>();
    packet.resize(words, 0);
    let (headers, mut rest) = packet.split_at_mut(start);
    let headers = headers.as_chunks_mut::<HEADER_WORDS>().0;

    let bodies = sparse.iter().zip(headers).map(|(page, header)| {
        let columns = stale[page.page].changes.columns;
        *header = [page.page, columns.into(), page.slots, start].map(|word| word as u32);
        let body;
        (body, rest) = std::mem::take(&mut rest).split_at_mut(page.words);
        start += body.len();
        (page, body)
    });
    let fill = |(page, body): &mut (&SparsePage, &mut [u32])| {
        if page.is_packed {
            body.copy_from_slice(frame.packed(page.page));
        } else {
            let changes = &stale[page.page].changes;
            (frame.page(page.page)).pack(changes, &mut LaneList::default(), body);
        }
    };
    let gathered = sparse.iter().filter(|page| !page.is_packed);
    let gathered: usize = gathered.map(|page| page.words).sum();
    if gathered >= PARALLEL_GATHER_WORDS && pool.threads() > 1 {
        in_parallel(pool, &mut bodies.collect::<Vec<_>>(), fill);
    } else {
        bodies.for_each(|mut body| fill(&mut body));
    }
}

fn in_parallel<T: Send>(pool: &Pool, items: &mut [T], work: impl Fn(&mut T) + Sync) {
    let mut jobs: Vec<_> = items.chunks_mut(ITEMS_PER_JOB).collect();
    pool.for_each_mut(&mut jobs, |_, job| job.iter_mut().for_each(&work));
}
