# Warm servers of one match each. docs/servers.md shows how to make the secret.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: tnx-arena
spec:
  replicas: 2
  template:
    spec:
      ports:
        - name: game
          portPolicy: Dynamic
          containerPort: 7777
          protocol: UDP
      health:
        initialDelaySeconds: 15
        periodSeconds: 5
        failureThreshold: 3
      template:
        spec:
          # Longer than the server takes to drain.
          terminationGracePeriodSeconds: 60
          containers:
            - name: server
              image: registry.example/tnx-arena:0.1.0
              args:
                - --serve=0.0.0.0:7777
                - --identity=/secrets/identity.pem
                - --token-key=/secrets/token.key
                # As many as the cores that it requests. The default is one for each core of the node.
                - --threads=1
              resources:
                # No CPU limit: throttling would stall the tick.
                requests: { cpu: "1", memory: 512Mi }
                limits: { memory: 2Gi }
              securityContext:
                runAsNonRoot: true
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: { drop: [ALL] }
              volumeMounts:
                - { name: secrets, mountPath: /secrets, readOnly: true }
          volumes:
            - name: secrets
              secret: { secretName: tnx-arena }
