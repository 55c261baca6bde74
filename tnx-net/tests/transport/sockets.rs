//! Real UDP, between sockets that each test opens on loopback.

use std::net::UdpSocket;
use std::time::{Duration, Instant};

use tnx_net::transport::Endpoint;
use tnx_net::trust::{Identity, ServerCheck};
use tnx_net::udp::Socket;

use crate::net::{Big, Quick, Side};

struct Host {
    socket: Socket,
    side: Side,
}

fn server() -> Host {
    let socket = Socket::bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let endpoint = Endpoint::server(&Identity::generate().unwrap(), None).unwrap();
    Host {
        socket,
        side: Side::new(endpoint),
    }
}

fn client(server: &Host, link: Option<&str>) -> Host {
    let address = server.socket.local_addr();
    let mut socket = Socket::bind_for(address).unwrap();
    if let Some(link) = link {
        socket = socket.with_link(link.parse().unwrap(), 1);
    }
    let endpoint = Endpoint::client(address, &ServerCheck::default(), Duration::ZERO, None);
    Host {
        socket,
        side: Side::new(endpoint.unwrap()),
    }
}

fn pump(start: Instant, hosts: &mut [Host], mut done: impl FnMut(&mut [Host]) -> bool) {
    while !done(hosts) {
        assert!(
            start.elapsed() < Duration::from_secs(30),
            "it never finished"
        );
        for Host { socket, side } in hosts.iter_mut() {
            socket.receive_into(start.elapsed(), &mut side.endpoint);
            side.take_events();
            socket.send_from(start.elapsed(), &mut side.endpoint);
        }
        std::thread::sleep(Duration::from_millis(1));
    }
}

#[test]
fn a_transfer_crosses_real_sockets_and_a_simulated_link() {
    let start = Instant::now();
    let server = server();
    let mut hosts = [client(&server, Some("rtt=40,loss=5")), server];
    pump(start, &mut hosts, |hosts| {
        hosts.iter().all(|host| !host.side.connected.is_empty())
    });
    hosts[1]
        .side
        .channel(0)
        .send(&Big(vec![5; 300_000]))
        .unwrap();
    pump(start, &mut hosts, |hosts| {
        let message = hosts[0].side.channel(0).receive();
        message
            .inspect(|message| assert!(message.decode() == Ok(Big(vec![5; 300_000]))))
            .is_some()
    });
    assert!(hosts[1].side.channel(0).stats().rtt >= Duration::from_millis(35));
}

#[test]
fn junk_and_a_peer_whose_socket_closes_harm_no_one() {
    let start = Instant::now();
    let server = server();
    let mut hosts = vec![client(&server, None), server];
    pump(start, &mut hosts, |hosts| {
        hosts[1].side.connected.len() == 1
    });
    hosts.push(client(&hosts[1], None));
    pump(start, &mut hosts, |hosts| {
        hosts[1].side.connected.len() == 2
    });
    // What the server sends to this one now draws ICMP errors.
    hosts.pop();
    let stranger = UdpSocket::bind("127.0.0.1:0").unwrap();
    for len in [0, 1, 40, 1200, 1201, 9000] {
        stranger
            .send_to(&vec![0xc3; len], hosts[1].socket.local_addr())
            .unwrap();
    }
    let mut arrived = 0;
    pump(start, &mut hosts, |hosts| {
        for peer in [1, 0] {
            hosts[1].side.channel(peer).send(&Quick(vec![1])).unwrap();
        }
        arrived += usize::from(hosts[0].side.channel(0).receive().is_some());
        arrived == 50
    });
    assert_eq!(hosts[1].side.connected.len(), 2);
}

#[test]
fn a_port_in_use_is_named() {
    let taken = server();
    let address = taken.socket.local_addr();
    assert!(
        Socket::bind(address)
            .err()
            .unwrap()
            .to_string()
            .contains(&address.to_string())
    );
}
